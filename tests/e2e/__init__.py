"""End-to-end tests: a real server, driven through real browsers."""
