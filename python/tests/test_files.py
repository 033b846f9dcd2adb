"""Encodings that Pillow writes and our own encoders do not."""

import numpy as np
import pytest
import sparsefield as sf
from PIL import Image, ImageOps

ORIENTATION, PHOTOMETRIC, FILL_ORDER, ROWS_PER_STRIP, GROUP_3_OPTIONS = 274, 262, 266, 278, 292
ENCODINGS = [
    ("1", "png", {}),
    ("P", "png", {"bits": 2}),
    ("LA", "png", {}),
    ("I;16", "png", {}),
    ("CMYK", "jpg", {"quality": 90}),
    ("RGB", "jpg", {"quality": 90, "progressive": True}),
    ("RGB", "webp", {"quality": 90}),
    ("1", "bmp", {}),
    ("1", "tif", {}),
    ("CMYK", "tif", {"compression": "tiff_lzw"}),
    ("1", "tif", {"compression": "tiff_ccitt"}),
    ("1", "tif", {"compression": "group3"}),
    ("1", "tif", {"compression": "group3", "tiffinfo": {GROUP_3_OPTIONS: 5, PHOTOMETRIC: 0, FILL_ORDER: 2}}),
    ("1", "tif", {"compression": "group4", "tiffinfo": {PHOTOMETRIC: 0, ROWS_PER_STRIP: 50}}),
    ("1", "tif", {"compression": "group4", "tiffinfo": {FILL_ORDER: 2}}),
    ("1", "pbm", {}),
    ("L", "pgm", {}),
]


@pytest.mark.parametrize(("mode", "extension", "settings"), ENCODINGS)
def test_each_encoding_gives_the_clean_bitmap(photos, tmp_path, mode, extension, settings):
    picture, grey = photos[1][:, :125], Image.fromarray(~photos[1][:, :125]).convert("L")
    (grey.quantize(2) if mode == "P" else grey.convert(mode)).save(
        tmp_path / f"picture.{extension}", **settings
    )
    assert np.array_equal(sf.read_image(tmp_path / f"picture.{extension}"), picture)


@pytest.mark.parametrize("header", ["P1\r\n# plain\r\n3 2\r\n110\r\n100", "P2 3 2 255 0 0 1 0 1 1\n"])
def test_plain_pbm_and_pgm(tmp_path, header):
    (tmp_path / "plain").write_bytes(header.encode())
    assert sf.read_image(tmp_path / "plain").tolist() == [[1, 1, 0], [1, 0, 0]]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(photos, tmp_path, orientation):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    Image.fromarray(~photos[1][:, :100]).convert("L").save(tmp_path / "photo.jpg", exif=exif, quality=95)
    upright = np.array(ImageOps.exif_transpose(Image.open(tmp_path / "photo.jpg"))) < 128
    assert np.array_equal(sf.read_image(tmp_path / "photo.jpg"), upright)
