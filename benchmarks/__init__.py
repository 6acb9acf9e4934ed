"""Accuracy, speed and refitting. Run as `python -m benchmarks.NAME DATA_FOLDER`."""
