//! A map from planet indices to values, for the few planets that one game touches. It needs no hashing.

use super::PlanetIndex;

#[derive(Clone)]
pub struct SparseMap<T> {
    /// For each planet, its index in `entries` plus one, or zero if the planet has no entry.
    places: Vec<u32>,
    entries: Vec<(PlanetIndex, T)>,
}

impl<T> SparseMap<T> {
    pub fn new(planets: usize) -> Self {
        Self { places: vec![0; planets], entries: Vec::with_capacity(256) }
    }

    #[inline]
    fn place(&self, planet: PlanetIndex) -> usize {
        (self.places[planet as usize] as usize).wrapping_sub(1)
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn get(&self, planet: PlanetIndex) -> Option<&T> {
        self.entries.get(self.place(planet)).map(|(_, entry)| entry)
    }

    pub fn get_mut(&mut self, planet: PlanetIndex) -> Option<&mut T> {
        let place = self.place(planet);
        self.entries.get_mut(place).map(|(_, entry)| entry)
    }

    pub fn insert(&mut self, planet: PlanetIndex, entry: T) {
        let place = self.place(planet);
        if let Some((_, old)) = self.entries.get_mut(place) {
            *old = entry;
        } else {
            self.entries.push((planet, entry));
            self.places[planet as usize] = self.entries.len() as u32;
        }
    }

    pub fn remove(&mut self, planet: PlanetIndex) {
        let place = self.place(planet);
        if place >= self.entries.len() {
            return;
        }
        self.entries.swap_remove(place);
        self.places[planet as usize] = 0;
        if let Some(&(moved, _)) = self.entries.get(place) {
            self.places[moved as usize] = place as u32 + 1;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &(PlanetIndex, T)> {
        self.entries.iter()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().map(|(_, entry)| entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::collections::BTreeMap;

    proptest! {
        #[test]
        fn it_behaves_as_a_map(changes: Vec<(u8, Option<u8>)>) {
            let mut sparse = SparseMap::new(8);
            let mut map = BTreeMap::new();
            for (planet, entry) in changes {
                let planet = PlanetIndex::from(planet % 8);
                if let Some(entry) = entry {
                    sparse.insert(planet, entry);
                    map.insert(planet, entry);
                } else {
                    sparse.remove(planet);
                    map.remove(&planet);
                }
                prop_assert_eq!(sparse.count(), map.len());
                prop_assert!((0..8).all(|planet| sparse.get(planet) == map.get(&planet)));
            }
        }
    }
}
