"""Tokens to Opus's features. Most of it is in the encoder, which runs once a token, not a frame."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from pixeltalk.engines.pivo.phrases import BEGIN, END, SPACE
from pixeltalk.kernel.ops import Floats
from pixeltalk.text.english.pronounce.arpabet import PHONES
from pixeltalk.vocoders.opus_features import FEATURE_COUNT
from training.voice.layers import ConvBlock

SYMBOLS = ["<pad>", BEGIN, END, SPACE, *".,?!;:", *PHONES]
WIDTH = 96  # of an encoding, and of the decoder
MAX_TOKEN_FRAMES = 200
_TEXT_WIDTH = 128
_CONTOUR_TAPS = 5


def _build_text_blocks(*dilations: int) -> nn.Module:
    return nn.Sequential(*(ConvBlock(_TEXT_WIDTH, 192, d, dropout=0.1) for d in dilations))


class Encoder(nn.Module):
    def __init__(self, voice_count: int) -> None:
        super().__init__()
        width = _TEXT_WIDTH
        self.symbols = nn.Embedding(len(SYMBOLS), width)
        self.voices = nn.Embedding(voice_count, 2 * width)
        nn.init.normal_(self.voices.weight, std=0.3)
        self.local = _build_text_blocks(1, 2, 1)
        self.sentence_norm = nn.LayerNorm(width)
        self.sentence = nn.LSTM(width, width // 2, bidirectional=True, batch_first=True)
        self.shared = _build_text_blocks(2)
        self.prosody = nn.Sequential(
            _build_text_blocks(4, 1), nn.LayerNorm(width), nn.Linear(width, 3)
        )
        self.contour = nn.Conv1d(2, width, _CONTOUR_TAPS, padding=_CONTOUR_TAPS // 2)
        self.out = nn.Sequential(
            _build_text_blocks(1), nn.LayerNorm(width), nn.Linear(width, WIDTH - 1)
        )

    def predict_prosody(self, tokens: Tensor, voice: Tensor) -> tuple[Tensor, Tensor]:
        """Hidden states, and each token's log1p(frames), pitch and energy."""
        early, late = self.voices(voice)[:, None].chunk(2, dim=2)
        x = self.local(self.symbols(tokens) + early)
        x = self.shared(x + self.sentence(self.sentence_norm(x))[0] + late)
        return x, self.prosody(x)

    def encode(self, hidden: Tensor, contour: Tensor, voice: Tensor) -> Tensor:
        """Training passes the true pitch and energy, so the decoder need not average over them.

        The last channel is the voice's index: the format has no other way to tell the decoder.
        """
        x = self.out(hidden + self.contour(contour.transpose(1, 2)).transpose(1, 2))
        return torch.cat([x, torch.zeros_like(x[..., :1]) + voice[:, None, None]], dim=2)


def _get_voice_index(expanded: Tensor) -> Tensor:
    return expanded[:, :1, WIDTH - 1].long()


class Decoder(nn.Module):
    """Causal, so that it streams. Returns normalised features."""

    def __init__(self, voice_count: int) -> None:
        super().__init__()
        self.start, self.voices = nn.Linear(WIDTH + 4, WIDTH), nn.Embedding(voice_count, WIDTH)
        nn.init.zeros_(self.voices.weight)
        self.blocks = nn.ModuleList(ConvBlock(WIDTH, 160, dilation) for dilation in (1, 2, 4, 1))
        self.out = nn.Linear(WIDTH, FEATURE_COUNT)

    def forward(
        self, expanded: Tensor, pasts: Sequence[Tensor] = ()
    ) -> tuple[Tensor, list[Tensor]]:
        """Each block's past may be short or absent: what is missing is zero."""
        x, next_pasts = self.start(expanded) + self.voices(_get_voice_index(expanded)), []
        for index, block in enumerate(self.blocks):
            past = pasts[index] if pasts else x[:, :0]
            past = functional.pad(past, (0, 0, block.context_size, 0))[:, -block.context_size :]
            x, next_past = block.run_causal(x, past)
            next_pasts.append(next_past)
        return self.out(x), next_pasts


class AcousticModel(nn.Module):
    def __init__(self, voice_count: int) -> None:
        super().__init__()
        self.encoder, self.decoder = Encoder(voice_count), Decoder(voice_count)
        self.register_buffer("mean", torch.zeros(voice_count, FEATURE_COUNT))
        self.register_buffer("deviation", torch.ones(voice_count, FEATURE_COUNT))

    @torch.no_grad()
    def predict_frame_counts(self, tokens: Sequence[str]) -> Floats:
        """How long the first voice would make each token."""
        ids = torch.tensor([[SYMBOLS.index(token) for token in tokens]])
        prosody = self.eval().encoder.predict_prosody(ids, torch.tensor([0]))[1]
        frame_counts: Floats = prosody[0, :, 0].expm1().clamp(min=0).numpy()
        return frame_counts

    def denormalize(self, features: Tensor, expanded: Tensor) -> Tensor:
        voice = _get_voice_index(expanded)
        return features * self.deviation[voice] + self.mean[voice]
