"""What the words of a clause point at, in the cut and in the film."""
