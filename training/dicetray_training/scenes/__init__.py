"""The 3D picture maker: ray-traced dice, bones, hands and clutter. Millimetres, z up, colours linear BGR."""
