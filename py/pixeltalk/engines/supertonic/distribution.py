"""Supertonic's published models, licence and required files."""

from pathlib import PurePosixPath

from pixeltalk.engines.supertonic.alphabet import INDEXER_FILE
from pixeltalk.engines.supertonic.config import CONFIG_FILE, parse_config
from pixeltalk.engines.supertonic.network import GRAPH_FILES
from pixeltalk.engines.supertonic.styles import STYLE_DIRECTORY
from pixeltalk.errors import ModelError
from pixeltalk.model_store.remote.addresses import Repo
from pixeltalk.model_store.remote.known import KnownModel, parse_file_table
from pixeltalk.model_store.remote.licences import Licence
from pixeltalk.model_store.remote.plan import Distribution, StoreIndex
from pixeltalk.model_store.remote.stores import PlannedFile

_MAX_VOICE_COUNT = 500
_VOICES = ("F1", "F2", "F3", "F4", "F5", "M1", "M2", "M3", "M4", "M5")
# Models derived from Supertonic must keep these restrictions.
_LICENCE = Licence(
    "BigScience Open RAIL-M",
    "https://huggingface.co/supertone-oss-archive/supertonic-2/blob/main/LICENSE",
    "Whoever uses this model is bound by the use restrictions in Attachment A of its licence."
    " Speech that you publish must say clearly that a machine made it.",
    "openrail",
)
_SUPERTONIC_2 = KnownModel(
    "Supertonic 2",
    "hf:Supertone/supertonic-2",
    _LICENCE,
    _VOICES,
    (
        Repo("supertone-oss-archive/supertonic-2", "7edbcd0bba8cd579100a353a9e0b2b49cad7c875"),
        Repo("Supertone/supertonic-2", "75e6727618a02f323c720cba9478152d4bc16ca4"),
    ),
    parse_file_table("""
        onnx/tts.json 8699
            ee531d9af9b80438a2ed703e22155ee6c83b12595ab22fd3bb6de94c7502fe96
        onnx/unicode_indexer.json 262196
            b7662a73a0703f43b97c0f2e089f8e8325e26f5d841aca393b5a54c509c92df1
        voice_styles/F1.json 420050
            6106950ebeb8a5da29ea22075f605db659cd07dbc288a68292543d9129aa250f
        voice_styles/F2.json 420293
            8b97feb16d79ac0447136796708feac5f83dbabe92a5be1168212653c38729ae
        voice_styles/F3.json 419887
            7eda5bccb4e6eb7f228fa182462d5fcf982d77628234603599027f0734d70c29
        voice_styles/F4.json 419642
            e056fc2bee393edc8bff761eb28f33fb461e8dad828c3b05348a010ac1b7bb79
        voice_styles/F5.json 419709
            ce7645ad7e3c13cca04e0d62bf890ef9ac401988005ba8f5e9c9b59257bc6931
        voice_styles/M1.json 420510
            a04c823cbda6dd1c7de131ec68fea83bbb70d7f29d61623304eb871e3b83b5a1
        voice_styles/M2.json 420285
            7ddd07bf873a3fd67d09ef4e8293b486beb658158b47e371166198e4c6926072
        voice_styles/M3.json 420005
            e8e77a56459e4dc8cdfeb88e6f778dc9a0adf22e1184414f4b0e82a5d1edbe72
        voice_styles/M4.json 419957
            95322725e4d25d9ed4e7dcccbf0f3726b0e9a2471d876b7942373218dbd30174
        voice_styles/M5.json 419619
            be52f82327da63ff18481ce2dd8060c7df432e0168d748745ef3e21b92d706a5
        onnx/duration_predictor.onnx 1521526
            6d556b3691165c364be91dc0bd894656b5949f5acd2750d8ec2f954010845011
        onnx/text_encoder.onnx 27431318
            dd5f535ed629f7df86071043e15f541ce1b2ab7f1bdbce4c7892b307bca79fa3
        onnx/vector_estimator.onnx 132471364
            105e9d66fd8756876b210a6b4aa03fc393b1eaca3a8dadcc8d9a3bc785c86a35
        onnx/vocoder.onnx 101405066
            19bd51f47a186069c752403518a40f7ea4c647455056d2511f7249691ecddf7c
    """),
)
_SUPERTONIC_3 = KnownModel(
    "Supertonic 3",
    "hf:Supertone/supertonic-3",
    _LICENCE._replace(url=_LICENCE.url.replace("supertonic-2", "supertonic-3")),
    _VOICES,
    (
        Repo("supertone-oss-archive/supertonic-3", "aafc6e32416a594460b32413efc49d7fe4ce6d46"),
        Repo("Supertone/supertonic-3", "724fb5abbf5502583fb520898d45929e62f02c0b"),
    ),
    # No hashes of the other nine voices are on record, so the revision alone pins them.
    tuple(
        PlannedFile(f"voice_styles/{voice}.json", estimated_size=292_000) for voice in _VOICES[1:]
    )
    + parse_file_table("""
        onnx/tts.json 8253
            42078d3aef1cd43ab43021f3c54f47d2d75ceb4e75f627f118890128b06a0d09
        onnx/unicode_indexer.json 277676
            9bf7346e43883a81f8645c81224f786d43c5b57f3641f6e7671a7d6c493cb24f
        voice_styles/F1.json 292046
            bbdec6ee00231c2c742ad05483df5334cab3b52fda3ba38e6a07059c4563dbc2
        onnx/duration_predictor.onnx 3700147
            c3eb91414d5ff8a7a239b7fe9e34e7e2bf8a8140d8375ffb14718b1c639325db
        onnx/text_encoder.onnx 36416150
            c7befd5ea8c3119769e8a6c1486c4edc6a3bc8365c67621c881bbb774b9902ff
        onnx/vector_estimator.onnx 256534781
            883ac868ea0275ef0e991524dc64f16b3c0376efd7c320af6b53f5b780d7c61c
        onnx/vocoder.onnx 101424195
            085de76dd8e8d5836d6ca66826601f615939218f90e519f70ee8a36ed2a4c4ba
    """),
)


async def _list_contents(index: StoreIndex) -> tuple[list[str], list[PlannedFile]]:
    parse_config(await index.read(CONFIG_FILE))
    files = await index.require_files([INDEXER_FILE, *GRAPH_FILES])
    default_paths = [f"{STYLE_DIRECTORY}/{voice}.json" for voice in _VOICES]
    listing = await index.list_directory(STYLE_DIRECTORY, default_paths)
    styles = [file for file in listing if file.path.endswith(".json")]
    if not 0 < len(styles) <= _MAX_VOICE_COUNT:
        raise ModelError(
            f"{index.label}/{STYLE_DIRECTORY} has {len(styles)} voices;"
            f" expected 1 to {_MAX_VOICE_COUNT}"
        )
    voices = sorted(PurePosixPath(file.path).stem for file in styles)
    return voices, [index.pin_read_file(CONFIG_FILE), *files, *styles]


DISTRIBUTION = Distribution(_list_contents, (_SUPERTONIC_2, _SUPERTONIC_3), _LICENCE)
