"""The product with no thread, socket, device or OpenCV: commands and sightings in, a view and events out."""
