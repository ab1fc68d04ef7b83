"""PyInstaller's recipe. `python packaging/launch.py --bundle` runs it."""

import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE = Path(SPECPATH)
sys.path.insert(0, SPECPATH)
from extras import add_extras, draw_icon, gather_licences

from ui.render.themes import TYPEFACES

OURS = "ui", "vtt", "rules", "resources"
# What Qt or Python needs and a desktop may lack. The rest must match the desktop, so is its own.
BROUGHT = "*python*", "libsqlite3*", "libffi*", "libcrypto*", "libbz2*", "liblzma*"
BROUGHT += tuple(f"libxcb-{x}.*" for x in "cursor icccm image keysyms render-util util".split())
UNUSED = "Qt6EglF", "direct_url", "Qt6Pdf", "VirtualKeyboard", "translations"
UNUSED += "qeglfs", "qvnc", "qtuiotouch", "qpdf", "virtualkeyboard", "egldeviceintegrations"
# Qt's network library only lists this computer's addresses. FFmpeg is QtMultimedia's one backend.
UNUSED += "networkinformation", "plugins/tls", "plugins\\tls", "darwinmediaplugin", "windowsmediaplugin"
# Of Qt's add-on modules, the bundle has only QtMultimedia.
ADD_ONS = [
    f"PySide6.{file.name.split('.')[0]}"
    for file in metadata.files("PySide6_Addons")
    if file.match("PySide6/Qt*") and file.suffix in (".so", ".pyd")
]
ADD_ONS.remove("PySide6.QtMultimedia")

icon = str(draw_icon(Path(DISTPATH)))
parts = Analysis(
    [str(HERE / "start.py")],
    pathex=[str(HERE.parent.parent)],
    # Commands and games are imported by name.
    hiddenimports=[name for package in OURS for name in collect_submodules(package)]
    + ["_cffi_backend", "_libvips", "qtawesome"]  # the last is only located, for its font
    + [face.package for face in TYPEFACES],
    datas=[file for package in OURS for file in collect_data_files(package)]
    # These are looked for as files.
    + collect_data_files("vtt.store", include_py_files=True, includes=["migrations/**/*.py"])
    + collect_data_files("rules.systems", include_py_files=True, includes=["*/actions.py"])
    + [
        file
        for face in TYPEFACES
        for file in collect_data_files(face.package, subdir="files", includes=face.file_names)
    ]
    + copy_metadata("lantern-table", recursive=True),  # the versions, for a bug report
    # The server speaks plain HTTP, and aiohttp does without ssl.
    excludes="tkinter PIL setuptools pytest mypy pygments rich readline curses ssl _ssl".split()
    + [f"PySide6.Qt{name}" for name in ("Qml", "Quick", "UiTools")]
    + ADD_ONS,
)
parts.exclude_system_libraries(BROUGHT)
binaries, datas = (
    [entry for entry in entries if not any(name in entry[0] for name in UNUSED)]
    for entries in (parts.binaries, parts.datas)
)
code = PYZ(parts.pure)
programs = [
    EXE(code, parts.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in (("lantern-table", False), ("vtt", True))
]
folder = COLLECT(*programs, binaries, datas, name="lantern-table", upx=False)
licences = gather_licences(Path(workpath, "licences"), [source for _, source, _ in binaries])
add_extras(Path(DISTPATH, "lantern-table"), licences)

if sys.platform == "darwin":
    kind = "app.lantern-table.campaign"
    BUNDLE(
        programs[0],
        folder,
        Tree(str(licences), prefix="licences"),  # here, as a file added later breaks the signature
        name="Lantern Table.app",
        icon=icon,
        bundle_identifier="app.lantern-table",
        version=metadata.version("lantern-table"),
        info_plist={
            "CFBundleExecutable": "lantern-table",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "LSMinimumSystemVersion": "14.0",  # that of Qt's wheels
            "NSDocumentsFolderUsageDescription": "New campaigns are kept in Documents.",
            "NSLocalNetworkUsageDescription": "The players’ phones and screens join the game over it.",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Lantern Table campaign",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [kind],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": kind,
                    "UTTypeDescription": "Lantern Table campaign",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["campaign"]},
                }
            ],
        },
    )
