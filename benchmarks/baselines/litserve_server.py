import sys

import convnet
import litserve


class Digits(litserve.LitAPI):
    def setup(self, device):
        self.model = convnet.Lite()

    def predict(self, body):
        return convnet.answer(self.model(convnet.from_request(body)))


if __name__ == "__main__":
    server = litserve.LitServer(Digits(), accelerator="cpu", workers_per_device=2)
    server.run("127.0.0.1", int(sys.argv[1]), log_level="error", generate_client_file=False)
