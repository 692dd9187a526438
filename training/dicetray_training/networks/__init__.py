"""The networks, and how they are fitted. Only this part needs PyTorch."""
