"""Encodings that Pillow writes and our own encoders do not."""

import struct
import zlib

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


def saved(picture, path, **settings):
    Image.fromarray(~picture).convert("L").save(path, **settings)
    return path


@pytest.mark.parametrize("quality", range(1, 25))
def test_a_jpeg_of_any_quality_is_read(photos, tmp_path, quality):
    path = saved(photos[5], tmp_path / "horse.jpg", quality=quality)
    assert (sf.read_image(path) != photos[5]).mean() < 0.02


@pytest.mark.parametrize(("progressive", "ending"), [(False, b""), (False, b"\xff\xd9"), (True, b"")])
def test_half_a_jpeg_scan_is_refused(photos, tmp_path, progressive, ending):
    path = saved(photos[1], tmp_path / "camera.jpg", progressive=progressive)
    whole = path.read_bytes()
    for cut in range(len(whole) // 4, len(whole) * 3 // 4, 301):
        path.write_bytes(whole[:cut] + ending)
        with pytest.raises(sf.FormatError, match="camera.jpg"):
            sf.read_image(path)


@pytest.mark.parametrize(
    ("mode", "settings", "feature"),
    [
        ("1", {"tiffinfo": {FILL_ORDER: 2}}, "FillOrder 2"),
        ("L", {"compression": "tiff_lzw", "tiffinfo": {FILL_ORDER: 2}}, "FillOrder 2"),
        ("P", {}, "a palette"),
        ("YCbCr", {}, "YCbCr"),
        ("LA", {}, "grey plus alpha"),
        ("F", {}, "32-bit grey"),
    ],
)
def test_a_tiff_that_would_be_misread_is_refused_by_name(photos, tmp_path, mode, settings, feature):
    Image.fromarray(photos[1]).convert("L").convert(mode).save(tmp_path / "scan.tif", **settings)
    with pytest.raises(sf.FormatError, match=feature):
        sf.read_image(tmp_path / "scan.tif")


def test_a_fax_with_a_palette_is_refused_by_name(photos, tmp_path):
    path = tmp_path / "fax.tif"
    Image.fromarray(photos[1]).save(path, compression="group4")
    black_is_zero, palette = (struct.pack("<HHIH", PHOTOMETRIC, 3, 1, value) for value in (1, 3))
    path.write_bytes(path.read_bytes().replace(black_is_zero, palette))
    with pytest.raises(sf.FormatError, match="a palette"):
        sf.read_image(path)


def test_big_tiff(photos, tmp_path):
    path = saved(photos[1], tmp_path / "scan", format="TIFF", big_tiff=True)
    assert path.read_bytes().startswith(b"II+") and np.array_equal(sf.read_images(tmp_path), photos[1:2])


def png_chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def test_exif_after_a_pngs_pixels_and_with_a_prefix_in_webp(photos, tmp_path):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    png = saved(photos[1], tmp_path / "a.png").read_bytes()
    (tmp_path / "a.png").write_bytes(png[:-12] + png_chunk(b"eXIf", exif.tobytes()[6:]) + png[-12:])
    # Pillow removes one prefix.
    saved(photos[1], tmp_path / "b.webp", lossless=True, exif=b"Exif\0\0" + exif.tobytes())
    assert np.array_equal(sf.read_images(tmp_path), [np.rot90(photos[1], -1)] * 2)


def test_one_long_row_is_refused_from_its_header(tmp_path):
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 140_000_000, 1, 1, 0, 0, 0, 0))
    pixels = png_chunk(b"IDAT", zlib.compress(bytes(17_500_001)))
    (tmp_path / "row.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + png_chunk(b"IEND", b""))
    with pytest.raises(sf.FormatError, match="on a side"):
        sf.read_image(tmp_path / "row.png")


@pytest.mark.filterwarnings("ignore:.*scaled from")
@pytest.mark.parametrize("align", [False, True])
def test_what_lies_under_a_mask_has_no_effect(memory, photos, tmp_path, align):
    known = np.indices((256, 256))[1] < 128
    grey = np.where(photos[2], 150, 190).repeat(2, 0).repeat(2, 1) + np.arange(256) % 9
    Image.fromarray(~known).save(tmp_path / "mask.png")
    for mask in tmp_path / "mask.png", known[::2, ::2]:
        traces = []
        for cover in 0, 255:
            Image.fromarray(np.where(known, grey, cover).astype(np.uint8)).save(tmp_path / "cue.png")
            traces.append(memory.trace(tmp_path / "cue.png", mask=mask, align=align))
            assert memory.recall([tmp_path / "cue.png"] * 2, mask=[mask] * 2).matches == ["cat"] * 2
        assert np.array_equal(traces[0].states, traces[1].states)
    with pytest.raises(ValueError, match="mask: hides every pixel"):
        memory.recall(photos[:2], mask=[photos[0], np.zeros((128, 128), bool)])
