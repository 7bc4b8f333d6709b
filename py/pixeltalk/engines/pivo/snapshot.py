"""The part of loading a PiVo model that a site's snapshot can hold."""

from pixeltalk.vocoders.registry import prepare_default_vocoder as warm_up_snapshot

__all__ = ["warm_up_snapshot"]
