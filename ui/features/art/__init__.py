"""The art library: the GM's own folders of pictures, to search and to drag onto the map."""
