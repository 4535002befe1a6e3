"""BEAT turns a film and a music track into a trailer cut to the music. See `beat_trailer.api`."""

import os

# Every entry point and every worker imports this file before the libraries that read these.
# The first two report home by default, and transformers would fetch compiled code from the hub.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", USE_HUB_KERNELS="0")
# NumPy's idle threads would spin for a tenth of a second after each product, on cores that FFmpeg
# and the models need. They now sleep after 2**20 cycles.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
