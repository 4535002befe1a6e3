"""`python -m beat_trailer.demo FILE` writes the sample film to an .mp4, and else the track."""

import sys
from pathlib import Path

from beat_trailer.demo.film import write_film
from beat_trailer.demo.track import write_track
from beat_trailer.store.files import replacing

path = Path(sys.argv[1])
path.parent.mkdir(parents=True, exist_ok=True)
with replacing(path) as temporary:
    (write_film if path.suffix == ".mp4" else write_track)(temporary)
