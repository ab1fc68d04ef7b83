from vtt.media.pictures import vips


def painted_map(side):
    """A JPEG with about as much detail as a painted map has."""
    image = vips().Image
    blotches = [
        image.gaussnoise(side // 64, side // 64, mean=m, sigma=30, seed=m) for m in (120, 110, 90)
    ]
    grain = image.gaussnoise(1024, 1024, mean=0, sigma=14, seed=1).resize(2)
    grain = grain.copy_memory().replicate(side // 2048 + 1, side // 2048 + 1).crop(0, 0, side, side)
    picture = blotches[0].bandjoin(blotches[1:]).copy_memory().resize(64, kernel="linear") + grain
    return picture.cast("uchar").copy(interpretation="srgb").jpegsave_buffer(Q=80)
