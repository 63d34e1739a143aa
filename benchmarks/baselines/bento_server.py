import bentoml
import convnet


@bentoml.service(workers=2, logging={"access": {"enabled": False}})
class Digits:
    def __init__(self):
        self.model = convnet.Lite()

    @bentoml.api
    def predict(self, image: str) -> dict:
        return convnet.answer(self.model(convnet.from_request({"image": image})))
