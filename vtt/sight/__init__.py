"""Line of sight, light and rooms: geometry and rasters, with no campaign in them."""
