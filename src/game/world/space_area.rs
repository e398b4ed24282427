//! Finds where given kinds of space are. This needs only the terrain, so no locations are hashed.

use super::{Space, Terrain, World, rules::Site};
use crate::geometry::{CHUNK, Coord, Overlap, Square};

/// The cells whose kind of space is one of `spaces`.
pub struct SpaceArea<'w> {
    terrain: Terrain<'w>,
    spaces: Vec<Space>,
    /// The squared distances from the origin on and beside each border between zones.
    border_distances: Vec<u64>,
}

impl<'w> SpaceArea<'w> {
    pub fn new(world: &'w World, spaces: &[Space]) -> Self {
        let on_borders = world.rules.borders().iter().map(|&border| u64::from(border).pow(2));
        let border_distances = on_borders.flat_map(|on| [on.saturating_sub(1), on, on + 1]).collect();
        Self { terrain: world.terrain(), spaces: spaces.to_vec(), border_distances }
    }

    pub fn contains(&mut self, at: Coord) -> bool {
        self.spaces.contains(&self.terrain.space(at))
    }

    /// Exactly the chunks of `square` that have a cell in this area, as disjoint squares.
    pub fn parts_of(&mut self, square: Square) -> Vec<Square> {
        match self.overlap(square) {
            Overlap::None => Vec::new(),
            Overlap::Whole => vec![square],
            Overlap::Part if square.side == CHUNK => {
                let has_a_cell = square.rect().coords().any(|at| self.contains(at));
                Vec::from_iter(has_a_cell.then_some(square))
            }
            Overlap::Part => {
                let parts: Vec<_> =
                    square.quarters().into_iter().flat_map(|part| self.parts_of(part)).collect();
                if parts == square.quarters() { vec![square] } else { parts }
            }
        }
    }

    /// How much of `square` lies in this area. `None` and `Whole` are certain. `Part` only means that the
    /// bounds on the noise cannot decide.
    fn overlap(&mut self, square: Square) -> Overlap {
        let (nearest, farthest) = square.rect().distances_squared(Coord::ORIGIN);
        let span = nearest as u64..=farthest as u64;
        // Between two borders, the kind of space depends on the perlin alone.
        let crossed = self.border_distances.iter().filter(|distance| span.contains(distance));
        let mut may_have_wanted = false;
        let mut may_have_other = false;
        let perlins = self.terrain.perlin.range(square);
        for &distance_squared in crossed.chain([span.start()]) {
            for perlin in perlins.clone() {
                let space = self.terrain.world.rules.space(Site { distance_squared, perlin });
                let is_wanted = self.spaces.contains(&space);
                may_have_wanted |= is_wanted;
                may_have_other |= !is_wanted;
            }
        }
        match (may_have_wanted, may_have_other) {
            (false, _) => Overlap::None,
            (true, false) => Overlap::Whole,
            (true, true) => Overlap::Part,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game::world::VariantArray, geometry::Coverage};

    #[test]
    fn exactly_the_chunks_with_such_space_are_found_also_across_zone_borders() {
        // Each square has more than one kind of space.
        for (preset, corner) in [("round5", (0, 0)), ("ares-v0.1.5", (112_384, 0)), ("punk-r1", (74_752, 0))]
        {
            let world = World::preset(preset).unwrap().with("PERLIN_LENGTH_SCALE", "128").unwrap();
            let square = Square::new(Coord::new(corner.0, corner.1), 256).unwrap();
            let mut terrain = world.terrain();
            let cells: Vec<_> = square.rect().coords().map(|at| (at, terrain.space(at))).collect();
            assert!(cells.iter().any(|&(_, space)| space != cells[0].1), "{preset}");
            for &wanted in Space::VARIANTS {
                let matching = cells.iter().filter(|&&(_, space)| space == wanted);
                let expected: Coverage = matching.map(|&(at, _)| Square::chunk(at)).collect();
                let parts = SpaceArea::new(&world, &[wanted]).parts_of(square);
                assert_eq!(parts.iter().map(|part| part.cells()).sum::<u64>(), expected.cells());
                assert_eq!(Coverage::from_iter(parts), expected, "{preset}, {wanted}");
            }
        }
    }
}
