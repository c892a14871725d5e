import os

# Unless told before its import, ONNX Runtime starts a thread that reports usage to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
