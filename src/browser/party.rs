//! Homes for several players at once: a team's homes, or the fair seats of a lobby.

use crate::{
    draw::view::HomeList,
    game::{spawn::ChunkScanner, world::PlanetSource},
    play::{
        lobby::{Lobby, LobbyQuery, fair},
        rank::{Query, TeamQuery, team_opening, teams},
    },
    report::{Error, Monitor, SpawnError},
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
                let lobby = lobby_that_fits(source, players, query, scanner, monitor)?;
                let mut list = list_of(&lobby.homes)?;
                list.title = "Fair seats";
                list.remarks.splice(0..0, verdict(&lobby, world.radius()));
                Ok(list)
            }
        }
    }
}

/// The page has no control for the distance between seats, so this brings the seats closer until they fit.
fn lobby_that_fits(
    source: &dyn PlanetSource,
    players: usize,
    query: Query,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Lobby, Error> {
    match fair(source, &LobbyQuery::for_players(players).query(query.clone()), scanner, monitor) {
        Err(Error::Spawn(SpawnError::LobbyDoesNotFit { apart: apart @ 1.., ranked, .. }))
            if ranked >= players =>
        {
            lobby_that_fits(source, players, query.apart(apart / 3 * 2), scanner, monitor)
        }
        lobby => lobby,
    }
}

fn verdict(lobby: &Lobby, radius_now: u32) -> Vec<String> {
    let mut remarks = vec![if lobby.is_fair() {
        "These seats are fair.".into()
    } else {
        let scan_more = if lobby.could_scan_more { " Scanning more may help." } else { "" };
        format!("These seats are not fair, although no more even seats were found.{scan_more}")
    }];
    if lobby.apart > 0 {
        remarks.push(format!("The seats are at least {} apart.", grouped(lobby.apart)));
    }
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
