"""The agents that choose moves. Each is one module, which `registry.py` lists."""
