//! Lists of planets in a configuration.

use super::{
    folded,
    form::{Form, items},
    number,
};
use crate::{
    game::{
        hash::LocationId,
        world::{Level, ListedPlanet},
    },
    geometry::Coord,
    text::excerpt,
};
use serde_json::{Value, json};

/// Reads the planets that the admin will place. `name` is the list's name in messages.
pub fn planned(name: &str, items: &[Value]) -> Result<Value, String> {
    let planet = |fields: Fields| {
        let level = Level(fields.number("level", Form::Int(0, 9))? as u8);
        let planet_type = fields.number("planetType", Form::Int(0, 4))? as u8;
        fields.planet(Some(level), Some(planet_type))
    };
    entries(name, items).map(planet).collect()
}

/// Reads the planets that a running game has made public. The client may not know a planet's level and type.
pub fn revealed(name: &str, items: &[Value]) -> Result<Value, String> {
    let planet = |fields: Fields| {
        let optional = |key, form| fields.get(key).map(|_| fields.number(key, form)).transpose();
        let level = optional("level", Form::Int(0, 9))?.map(|level| Level(level as u8));
        let planet_type = optional("planetType", Form::Int(0, 255))?.map(|number| number as u8);
        fields.planet(level, planet_type)
    };
    entries(name, items).map(planet).collect()
}

/// Skips empty entries. A `[[planets]]` header leaves an empty entry when the lines under it are commented
/// out.
fn entries<'a>(name: &'a str, items: &'a [Value]) -> impl Iterator<Item = Fields<'a>> {
    let filled = items.iter().enumerate().filter(|(_, item)| **item != json!({}));
    filled.map(move |(index, entry)| Fields { name: format!("{name}[{index}]"), entry })
}

/// One entry of a list.
pub struct Fields<'a> {
    pub name: String,
    pub entry: &'a Value,
}

impl Fields<'_> {
    pub fn get(&self, key: &str) -> Option<&Value> {
        let fields = self.entry.as_object()?;
        let is_alike = |(field, value): &(&String, &Value)| !value.is_null() && folded(field).eq(folded(key));
        fields.get(key).filter(|value| !value.is_null()).or_else(|| Some(fields.iter().find(is_alike)?.1))
    }

    pub fn number(&self, key: &str, form: Form) -> Result<i64, String> {
        let given = self.get(key).ok_or_else(|| format!("{} has no {key}", self.name))?;
        let plain = form.read(&format!("{}.{key}", self.name), given)?;
        Ok(plain.as_i64().unwrap_or_default())
    }

    fn coordinate(&self, key: &str) -> Result<i32, String> {
        match self.get(key).and_then(number::negative_residue) {
            Some(coordinate) => Ok(coordinate),
            None => Ok(self.number(key, Form::Int(i32::MIN.into(), i32::MAX.into()))? as i32),
        }
    }

    pub fn place(&self) -> Result<Coord, String> {
        Ok(Coord::new(self.coordinate("x")?, self.coordinate("y")?))
    }

    pub fn flag(&self, key: &str) -> Result<bool, String> {
        let Some(given) = self.get(key) else { return Ok(false) };
        Ok(Form::Flag.read(&format!("{}.{key}", self.name), given)? == true)
    }

    fn list(&self, key: &str) -> Result<Vec<Value>, String> {
        let Some(given) = self.get(key) else { return Ok(Vec::new()) };
        items(given).ok_or_else(|| format!("{}.{key} is {}, but must be a list", self.name, excerpt(given)))
    }

    fn ids(&self, key: &str) -> Result<Vec<LocationId>, String> {
        let id = |(index, item): (usize, &Value)| {
            number::location_id(item).ok_or_else(|| {
                let form = Form::Id.describe();
                format!("{}.{key}[{index}] is {}, but must be {form}", self.name, excerpt(item))
            })
        };
        self.list(key)?.iter().enumerate().map(id).collect()
    }

    /// Reads a list of places. Each place is an object with x and y, or a pair, which is the standard form.
    fn places(&self, key: &str) -> Result<Vec<Coord>, String> {
        let place = |(index, item): (usize, Value)| {
            let entry = match item.as_array().map(Vec::as_slice) {
                Some([x, y]) => json!({"x": x, "y": y}),
                _ => item,
            };
            Fields { name: format!("{}.{key}[{index}]", self.name), entry: &entry }.place()
        };
        self.list(key)?.into_iter().enumerate().map(place).collect()
    }

    fn planet(&self, level: Option<Level>, planet_type: Option<u8>) -> Result<Value, String> {
        Ok(json!(ListedPlanet {
            x: self.coordinate("x")?,
            y: self.coordinate("y")?,
            level,
            planet_type,
            require_valid_location_id: self.flag("requireValidLocationId")?,
            is_spawn_planet: self.flag("isSpawnPlanet")?,
            is_target_planet: self.flag("isTargetPlanet")?,
            is_owned: self.flag("isOwned")?,
            is_my_home: self.flag("isMyHome")?,
            location: self.get("location").and_then(number::location_id),
            blocked_planet_ids: self.ids("blockedPlanetIds")?,
            blocked_planet_locs: self.places("blockedPlanetLocs")?,
        }))
    }
}
