//! Homes for several players at once: a team's homes, or the fair seats of a lobby.

use crate::{
    draw::view::HomeList,
    game::{spawn::ChunkScanner, world::PlanetSource},
    play::{
        lobby::{Lobby, LobbyQuery, fair},
        rank::{Query, TeamQuery, team_opening, teams},
    },
    report::{Error, Monitor},
    text::{grouped, hours_and_minutes, percent},
};
use std::str::FromStr;

/// Written as `team4` or `fair8`, with the number of players.
#[derive(Clone, Copy)]
pub enum Party {
    Team(usize),
    Fair(usize),
}

impl FromStr for Party {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let count = |kind| text.strip_prefix(kind)?.parse().ok();
        count("team")
            .map(Self::Team)
            .or(count("fair").map(Self::Fair))
            .ok_or("expected team4 or fair8, for example")
    }
}

impl Party {
    pub fn homes(
        self,
        source: &dyn PlanetSource,
        query: Query,
        scanner: &mut dyn ChunkScanner,
        monitor: &Monitor,
    ) -> Result<HomeList, Error> {
        let world = source.world();
        let play = query.play(world);
        let list_of = |homes| HomeList::new(world, None, homes, &play, "", monitor);
        match self {
            Self::Team(size) => {
                let found = teams(source, &TeamQuery::of_size(size).query(query), scanner, monitor)?;
                let Some(site) = found.sites.first() else { return list_of(&[]) };
                let mut list = list_of(&site.members)?;
                let homes: Vec<_> = site.members.iter().map(|home| home.planet.at).collect();
                for plan in team_opening(source, &homes, &play, monitor)?.members {
                    list.add_opening(world, &plan);
                }
                list.title = "Homes for a team";
                let score = play.goal.amount(world, site.score);
                let plans = "Each member has a plan, and no two plans take the same planet.";
                list.remarks.insert(0, format!("The team's score is {score}. {plans}"));
                Ok(list)
            }
            Self::Fair(players) => {
                let lobby = fair(source, &LobbyQuery::for_players(players).query(query), scanner, monitor)?;
                let mut list = list_of(&lobby.homes)?;
                list.title = "Fair seats";
                list.remarks.splice(0..0, verdict(&lobby, world.radius()));
                Ok(list)
            }
        }
    }
}

fn verdict(lobby: &Lobby, radius_now: u32) -> Vec<String> {
    let mut remarks = vec![match lobby.is_fair() {
        true => "These seats are fair.".into(),
        false => "These are the most even seats that were found, but they are not fair. Scan more, or seat fewer players.".into(),
    }];
    remarks.extend(lobby.worst_case().filter(|(game, _)| !game.is_time_trial).map(|(game, pair)| {
        let (stronger, weaker, length) = (pair.a + 1, pair.b + 1, hours_and_minutes(game.horizon.0));
        format!(
            "At worst, seat {stronger} beats seat {weaker} in {} of games of {length}.",
            percent(pair.rate())
        )
    }));
    for (team, members) in (1..).zip(lobby.teams.iter().flat_map(|teams| &teams.members)) {
        let seats: Vec<_> = members.iter().map(|&seat| lobby.homes[seat].planet.at.to_string()).collect();
        remarks.push(format!("Team {team} sits on {}.", seats.join(", ")));
    }
    if lobby.world_radius > radius_now {
        remarks.push(format!(
            "The world's radius will be {} once everyone has joined.",
            grouped(lobby.world_radius)
        ));
    }
    remarks
}
