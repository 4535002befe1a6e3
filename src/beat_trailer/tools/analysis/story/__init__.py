"""The film's index: scenes, characters, scale and moments."""
