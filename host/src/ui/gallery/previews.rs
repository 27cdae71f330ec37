//! The previews of the cards that have lately been in view, as textures.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, ColorImage, TextureHandle, TextureOptions, Ui};

use crate::session::{Card, Preview, Previewer, Session, Thumbnail};
use crate::ui::advice::{calls_for_limits, in_window_words};
use crate::ui::widgets::color32;

/// Beyond the cards in view, this many keep their textures. The others are on the disk.
const MOST_KEPT: usize = 150;

#[derive(Default)]
pub struct Previews {
    /// It is started when the first preview is needed.
    previewer: Option<Previewer>,
    /// By the card's `preview_key`.
    known: HashMap<u64, Known>,
    /// The cards of this frame that have none yet.
    wanted: Vec<Arc<Card>>,
    frame_number: u64,
}

struct Known {
    /// `None` for a file that is broken or too large.
    picture: Option<Picture>,
    description: String,
    last_seen: u64,
}

#[derive(Clone)]
pub struct Picture {
    pub texture: TextureHandle,
    /// The color of what lies around it.
    pub ground: Color32,
    pub may_be_cropped: bool,
}

pub enum Progress {
    Waiting,
    Ready(Picture),
    Failed,
}

impl Previews {
    /// Call it for each card that is in view.
    pub fn get(&mut self, card: &Arc<Card>) -> Progress {
        let Some(known) = self.known.get_mut(&card.preview_key) else {
            self.wanted.push(card.clone());
            return Progress::Waiting;
        };
        known.last_seen = self.frame_number;
        known.picture.clone().map_or(Progress::Failed, Progress::Ready)
    }

    /// The card's own description, unless it has none or the preview has found a problem.
    pub fn description_of<'a>(&'a self, card: &'a Card) -> &'a str {
        match self.known.get(&card.preview_key) {
            Some(known) if card.description.is_empty() => &known.description,
            Some(known) if known.picture.is_none() && card.lesson.is_none() => &known.description,
            _ => &card.description,
        }
    }

    /// Call it after the cards of each frame.
    pub fn update(&mut self, ui: &Ui, session: &Session) {
        let previewer = self.previewer.get_or_insert_with(|| session.start_previewer());
        if !self.wanted.is_empty() {
            ui.request_repaint();
        }
        previewer.want(std::mem::take(&mut self.wanted), &session.state().registry);
        for (key, outcome) in previewer.take_outcomes() {
            let (picture, description) = match outcome {
                Ok(Preview { description, thumbnail }) => {
                    (Some(upload(ui, &thumbnail)), description)
                }
                Err(problem) if calls_for_limits(&problem) => {
                    (None, "This is too large or too slow for a preview.".into())
                }
                Err(problem) => {
                    let headline = problem.cause.lines().next().unwrap_or_default();
                    (None, format!("⚠ {}", in_window_words(headline)))
                }
            };
            self.known.insert(key, Known { picture, description, last_seen: self.frame_number });
        }
        let mut times: Vec<u64> = self.known.values().map(|known| known.last_seen).collect();
        times.retain(|&time| time < self.frame_number);
        times.sort_unstable();
        if let Some(index) = times.len().checked_sub(MOST_KEPT + 1) {
            self.known.retain(|_, known| known.last_seen > times[index]);
        }
        self.frame_number += 1;
    }

    /// Stops the work on previews, and forgets the failures, whose causes may soon be mended.
    pub fn rest(&mut self) {
        if let Some(previewer) = &self.previewer {
            previewer.want(Vec::new(), &Arc::default());
            self.known.retain(|_, known| known.picture.is_some());
        }
    }
}

fn upload(
    ui: &Ui,
    Thumbnail { width, height, pixels, colors, may_be_cropped }: &Thumbnail,
) -> Picture {
    let color_of =
        |index: u8| colors.get(usize::from(index)).copied().map_or(Color32::BLACK, color32);
    let image = ColorImage::new([*width, *height], pixels.iter().copied().map(color_of).collect());
    Picture {
        texture: ui.load_texture("preview", image, TextureOptions::LINEAR),
        ground: color_of(0),
        may_be_cropped: *may_be_cropped,
    }
}
