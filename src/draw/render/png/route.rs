//! Targets, and the routes that lead to them.

use super::{
    canvas::{Canvas, Pen, Point, circle},
    overlay::Overlay,
};
use crate::{
    draw::render::palette::{FEED, GOLD, OUTLINE, TARGET},
    play::rank::Opening,
};
use std::collections::BTreeMap;

impl Canvas {
    /// The sights over a target of this radius.
    pub fn sights(&mut self, (x, y): Point, radius: f32, unit: f32) {
        for pen in [Pen::new(3.6 * unit, OUTLINE).faded(0.7), Pen::new(1.8 * unit, TARGET)] {
            self.stroke(circle((x, y), radius), pen);
            for (dx, dy) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
                let at = |share: f32| (x + dx * share * radius, y + dy * share * radius);
                self.line(at(0.7), at(1.45), pen);
            }
        }
    }
}

impl Overlay<'_> {
    pub(super) fn targets(&mut self) {
        for at in self.scene.targets().into_iter().filter(|&at| self.viewport.bounds.contains(at)) {
            let level = self.scene.picture.world.planet_at(at).map_or(0, |planet| planet.level);
            let radius = 1.6 * self.sizes.radius(level) + 7.0 * self.unit;
            self.canvas.sights(self.viewport.middle_of(at), radius, self.unit);
        }
    }

    /// Draws one line for all the moves from one planet to another. The more energy arrives, the wider the
    /// line.
    pub(super) fn flows(&mut self, route: &Opening) {
        let mut flows = BTreeMap::<_, f32>::new();
        for made in route.plan.moves() {
            *flows.entry((made.from, made.to)).or_default() += made.arriving.0 as f32;
        }
        let most = flows.values().copied().fold(1.0, f32::max);
        for ((from, to), energy) in flows {
            let pen = Pen::new((1.0 + 6.0 * (energy / most).sqrt()) * self.unit, FEED).faded(0.6);
            self.canvas.line(self.viewport.middle_of(from), self.viewport.middle_of(to), pen);
        }
    }

    /// Draws a ring around each of the planets that a route starts from.
    pub(super) fn starts(&mut self, route: &Opening) {
        let mut starts: Vec<_> =
            route.plan.moves().map(|made| made.from).filter(|&at| route.is_start(at)).collect();
        starts.sort();
        starts.dedup();
        for at in starts {
            let level = self.scene.picture.world.planet_at(at).map_or(0, |planet| planet.level);
            let ring = circle(self.viewport.middle_of(at), 1.4 * self.sizes.radius(level) + 6.5 * self.unit);
            self.canvas.stroke(ring, Pen::new(2.0 * self.unit, GOLD));
        }
    }
}
