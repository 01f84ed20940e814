"""A drawing's figure, for the playground's view and its WebSocket."""
