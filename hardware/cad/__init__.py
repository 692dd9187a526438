"""The printed parts. Change `dimensions.py`, then `make hardware` exports meshes and pictures."""
