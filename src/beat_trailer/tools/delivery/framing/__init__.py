"""Where the subject of a clip is, and the crop that keeps it in a frame of another shape."""
