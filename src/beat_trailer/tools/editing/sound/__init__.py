"""What BEAT adds to the sound of a cut: cues that shape the music, and the film's own sounds."""
