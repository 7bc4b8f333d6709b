"""Checks the Supertonic engine against Supertone's helper.js, which it runs under Node.

    PYTHONPATH=tests python tests/bench/supertonic_seed.py HELPER.js --real FOLDER
    PYTHONPATH=tests python tests/bench/supertonic_seed.py HELPER.js --record

Both sides get the toy graphs and the same noise. --real lays the files of a Supertonic 2 directory
over the toy's, graphs too if it has them. --record rewrites the tests' fixture.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from engines import toy_supertonic
from engines.supertonic.support import compare
from pixeltalk.engines.supertonic.network import MAX_FRAMES, generate_noise

FIXTURE = Path(__file__).parents[1] / "engines/supertonic/fixtures/seed.json"
RECORDED_STRIDE = 2003  # a prime, so that the values kept fall on every channel and phase


def create_case(lang, *texts, voices=("F1",), steps=5, speed=None):
    return {"texts": texts, "lang": lang, "voices": voices, "steps": steps, "speed": speed}


# helper.js handles all of these correctly, and our normalizer leaves them unchanged.
CASES = [
    create_case("en", "Hi."),
    create_case("en", "She said “good-bye”, didn’t she? Yes!", voices=("M1",), steps=2, speed=1.5),
    create_case("en", "A naïve café owner (from Zürich) waved 🙂", steps=1, speed=0.7),
    create_case("es", "¿Mañana vendrás? ¡Sí, a las 5:30, por 3,50 €!", steps=3),
    create_case("fr", "Il a dit : « ça va très bien, mon cœur ! »", steps=2, speed=1),
    create_case("pt", "Não há  pão; só   maçãs… e_você", voices=("M1",), steps=2),
    create_case("ko", "안녕하세요. 오늘 날씨가 좋네요!", steps=8, speed=2),
    create_case(
        "ko",
        "봄이 오면 들판에 꽃이 피고 나비가 날아다니며 아이들은 강가에서 즐겁게 뛰어놉니다. "
        "여름에는 바다로 가서 수영을 하고 저녁에는 모래 위에 누워 하늘의 별을 하나씩 세어 "
        "보다가 파도 소리를 들으며 잠이 들곤 "
        "하는데 그 시간이 일 년 중에서 가장 행복합니다.",
        steps=2,
        speed=2,
    ),
    create_case(
        "es",
        "Sí.",
        "La niña cantó una canción.",
        "Buenos días.",
        voices=("F1", "M1", "M1"),
        steps=3,
        speed=1.2,
    ),
]


def run_reference(helper, directory, stride):
    shutil.copy(helper, directory / "helper.mjs")
    shutil.copy(Path(__file__).with_suffix(".mjs"), directory / "main.mjs")
    install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", ".", "onnxruntime-web"]
    subprocess.run(install, cwd=directory, check=True)
    (directory / "job.json").write_text(json.dumps({"cases": CASES, "stride": stride}))
    for row in range(3):
        (directory / f"noise-{row}").write_bytes(
            generate_noise(f"7:{row}", 144, MAX_FRAMES).T.tobytes()
        )
    subprocess.run(["node", "main.mjs"], cwd=directory, check=True)
    return json.loads((directory / "result.json").read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("helper", type=Path)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--real", type=Path)
    mode.add_argument("--record", action="store_true")
    arguments = parser.parse_args()
    stride = RECORDED_STRIDE if arguments.record else 1
    with tempfile.TemporaryDirectory() as name:
        model = toy_supertonic.write(Path(name) / "model")
        for file in arguments.real.glob("[ov]*/*") if arguments.real else ():
            shutil.copyfile(file, model / file.relative_to(arguments.real))
        results = run_reference(arguments.helper, Path(name), stride)
        for case, result in zip(CASES, results, strict=True):
            max_error = compare(model, case, result, stride)
            print(f"samples within {max_error:.1e}: {case['texts'][0][:40]}")
    if arguments.record:
        records = [case | result for case, result in zip(CASES, results, strict=True)]
        lines = [json.dumps(case, separators=(",", ":"), ensure_ascii=False) for case in records]
        FIXTURE.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
