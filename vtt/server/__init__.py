"""The server for the players' phones and screens. It runs in a process of its own.

It knows no campaign: it passes on the parts that it is given, and hands back requests.
"""
