"""The classes that the reader chooses among, for every second column of a crop."""

DIGITS = "0123456789"
SIGNS = ".,-+/:=×÷%()"
NOTHING = "_"  # between two characters: the blank of CTC
GAP = " "  # between two numbers
WORD = "w"  # any run of letters, in any script
CURRENCY = "$"
STRUCK_OUT = "~"
UNKNOWN = "?"  # writing that is upside down, stacked, or a drawing

CLASSES = NOTHING + DIGITS + SIGNS + GAP + WORD + CURRENCY + STRUCK_OUT + UNKNOWN
INDEX = {name: index for index, name in enumerate(CLASSES)}
FRAME = 2  # columns of a crop for each answer
