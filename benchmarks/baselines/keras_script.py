import sys

import convnet
import keras

model = keras.saving.load_model(convnet.FOLDER / "deepcnn.keras")
print(model.predict(convnet.prepare(sys.argv[1]), verbose=0).argmax())
