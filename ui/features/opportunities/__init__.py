"""What fighters can do out of turn, offered over the map without halting play."""
