"""The setting for what two fingers and the wheel do on a map."""
