"""One folder a method. No input, output or printing; methods never import each other."""
