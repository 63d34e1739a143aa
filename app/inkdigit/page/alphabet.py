"""The reader's two answers for every second column of a crop: a character, and a kind of writing.

They are kept apart, so that doubt about a word never takes a digit out of a number.
"""

DIGITS = "0123456789"
SIGNS = ".,-+/:=×÷%()"
NOTHING = "_"  # between two characters: the blank of CTC
GAP = " "  # between two numbers
CURRENCY = "$"
CLASSES = NOTHING + DIGITS + SIGNS + GAP + CURRENCY  # what is written, if it is a number
INDEX = {name: index for index, name in enumerate(CLASSES)}

NUMBER = "#"
WORD = "w"  # letters, in any script
STRUCK_OUT = "~"
UNKNOWN = "?"  # writing that is upside down, stacked, or a drawing
KINDS = NUMBER + WORD + STRUCK_OUT + UNKNOWN
KIND = {name: index for index, name in enumerate(KINDS)}

FRAME = 2  # columns of a crop for each answer
