import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont
from skimage import data
from transformers import AutoModel, AutoProcessor

from beat_trailer.aligner.arrays import unit
from beat_trailer.tools.analysis.pictures.bank import shipped_vectors
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.qualities import has_text, presence
from beat_trailer.tools.analysis.pictures.wording import fixed_phrases
from beat_trailer.tools.models.hub import model_folder
from beat_trailer.tools.models.siglip import MODEL, Siglip


def photos():
    return [Image.fromarray(photo()) for photo in (data.chelsea, data.rocket, data.coffee)]


def test_our_features_and_the_shipped_phrases_are_those_of_the_stock_model():
    phrases, shipped = fixed_phrases(), shipped_vectors(MODEL)
    assert list(shipped) == phrases
    folder = model_folder(MODEL)
    inputs = AutoProcessor.from_pretrained(folder)(
        text=phrases[::40],
        images=photos(),
        padding="max_length",
        max_length=64,
        return_tensors="pt",
    )
    with torch.inference_mode():
        stock = AutoModel.from_pretrained(folder)(**inputs)
    texts = np.array([shipped[phrase] for phrase in phrases[::40]])
    assert (stock.text_embeds.numpy() * texts).sum(axis=1).min() > 0.999
    assert (stock.image_embeds.numpy() * unit(Siglip().embed_images(photos()))).sum(
        axis=1
    ).min() > 0.97


def test_text_and_subjects_are_told_from_their_absence(cache):
    titled = photos()[1].copy()
    ImageDraw.Draw(titled).text(
        (320, 120), "THE STUDIO PRESENTS", "white", ImageFont.load_default(44), "mm"
    )
    features, embeddings = unit(Siglip().embed_images([*photos(), titled])), Embeddings(cache)
    assert has_text(embeddings, features).tolist() == [False, False, False, True]
    subjects = ["cat", "rocket", "cup of coffee", "submarine", "horse", "snow"]
    seen = [presence(embeddings, features[:3], each).max() == 1 for each in subjects]
    assert seen == [True] * 3 + [False] * 3
