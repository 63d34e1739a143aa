"""Prints RapidOCR's CPU seconds for each file in a folder. Only "pages…" need detection."""

import os
import sys
import time
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from rapidocr import RapidOCR

folder = Path(sys.argv[1])
files = sorted(folder.iterdir())
# One thread, since idle threads spin and would count against it.
engine = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1})
options = {"use_det": folder.name.startswith("pages"), "use_cls": False}
engine(files[0], **options)
began = time.process_time()
for file in files:
    engine(file, **options)
print((time.process_time() - began) / len(files))
