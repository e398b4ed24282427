//! The constants that decide which homes a ranking plays, and how often.

constants! {
    // Finding homes.

    /// A home is ranked only when everything within this distance of it is scanned.
    SURROUNDINGS_SPACINGS: f64 = 5.5, Spacings in 1..=20;

    /// The limit on that distance in a sparse world.
    MAX_SURROUNDINGS: f64 = 600.0, Distance in 100..=3000;

    /// The side of a district, before it is rounded up to a power of two. With its margins, a district must
    /// have well under a million planets.
    DISTRICT_SPACINGS: f64 = 400.0, Spacings in 50..=500;

    /// The default least distance between listed homes.
    APART_SPACINGS: f64 = 2.75, Spacings in 0..=20;

    /// The limit on that distance in a sparse world.
    MAX_APART: f64 = 300.0, Distance in 0..=3000;

    // Estimating a home's strength without playing it.

    /// How much the energy growth of nearby planets counts, for levels 1 to 4.
    GROWTH_WEIGHTS: [f64; 4] = [0.3, 1.0, 1.4, 1.0], Weight in 0..=5;

    /// The distance at which that growth counts half, for levels 1 to 4.
    GROWTH_HALF_DISTANCES: [f64; 4] = [2.0, 6.0, 6.0, 3.0], Spacings in 0.5..=30;

    /// Those distances are for an opening that looks this far. They scale with the square root of an
    /// opening's reach.
    USUAL_REACH: f64 = 32.0, Spacings in 5..=200;

    /// The distance at which a goal's prizes count half, as a share of the opening's reach.
    PRIZE_HALF_REACH: f64 = 0.2, Share in 0.02..=1;

    /// The levels of the prizes that count. An opening seldom takes larger planets.
    PRIZE_LEVELS: [u8; 3] = [2, 3, 4], Level in 0..=5;

    /// Planets beyond this multiple of the distance at which they count half are ignored.
    MAX_HALF_DISTANCES: f64 = 3.0, Factor in 1..=10;

    /// How much nearer to the centre an empire gets with twice the growth, as a share of the opening's reach.
    CENTER_GAIN_PER_DOUBLING: f64 = 0.25, Share in 0..=1;

    /// The share of the silver that an asteroid field could make in a whole opening that is usually withdrawn.
    WITHDRAWN_SHARE: f64 = 0.5, Share in 0.05..=2;

    // Choosing where to start a scan.

    /// The places that are tried lie on a grid with this many rows and columns across the world.
    START_GRID: i32 = 80, Count in 10..=500;

    /// At most this many of those places are judged.
    MAX_STARTS: usize = 600, Count in 10..=10_000;

    /// A seed draws this many places, and the scan starts at the most promising of them.
    STARTS_PER_SEED: u64 = 6, Count in 1..=50;

    /// The radii of the circles on which a place's prizes are sampled, as shares of an opening's reach.
    PRIZE_CIRCLES: [f64; 4] = [0.08, 0.18, 0.3, 0.45], Share in 0..=1;

    /// The radii of the circles on which a place's room to spawn is sampled.
    ROOM_CIRCLES: [f64; 2] = [5.0, 12.0], Spacings in 1..=50;

    /// A place's promise rises with this power of its room to spawn.
    ROOM_EXPONENT: f64 = 0.2, Exponent in 0..=1;

    // Choosing the homes to play.

    /// A leading home's score is the mean of this many openings.
    FULL_RUNS: u64 = 32, Count in 4..=256;

    /// Each time that a leading home is played again, its number of runs grows by this factor.
    RUNS_GROWTH: u64 = 4, Factor in 2..=16;

    /// About this many homes of each district are played to work out the percentiles.
    SAMPLE_SIZE: usize = 150, Count in 20..=2000;

    /// One home in this many is played because it has a high estimate.
    PROMISING_DIVISOR: usize = 10, Factor in 1..=100;

    /// The least number of homes that are played for their estimates.
    MIN_PROMISING: usize = 300, Count in 10..=3000;

    /// The greatest number of homes that are played for their estimates.
    MAX_PROMISING: usize = 700, Count in 300..=10_000;

    /// How many well-spaced homes are also played for each row of the list.
    PLACES_PER_ROW: usize = 8, Count in 1..=50;

    /// The neighbours of this many of the best homes are played too, because neighbours share the same
    /// planets.
    BEST_WITH_NEIGHBOURS: usize = 20, Count in 0..=200;

    /// The greatest distance at which two homes count as neighbours.
    NEIGHBOUR_SPACINGS: f64 = 3.0, Spacings in 0..=20;

    /// This many of the best homes get a few more runs, in case the first run was unlucky.
    RUNNERS_UP: usize = 40, Count in 0..=400;

    /// This many of the best homes get their full runs, however close together they are.
    ALWAYS_REPLAYED: usize = 4, Count in 0..=40;

    /// When every home is listed, this many of the best homes get their full runs.
    LEADERS_OF_ALL: usize = 10, Count in 1..=100;

    // Reasons, steadiness and ties.

    /// How many homes each district offers as rivals for the test of steadiness.
    RIVALS_PER_DISTRICT: usize = 100, Count in 30..=1000;

    /// In a list with more homes than this, reasons come from plans that still have their needless steps.
    /// Pruning one plan costs as much as 30 openings.
    MAX_PRUNED_HOMES: usize = 50, Count in 0..=1000;

    /// How many of the best homes are tested for steadiness and for ties.
    COMPARED_HOMES: usize = 20, Count in 1..=200;

    /// Each tested home plays this many openings with each of the other settings.
    OTHER_GAME_RUNS: u64 = 6, Count in 1..=32;

    /// A home is clearly ahead of another home if it wins this share of the comparisons of their runs, as a mean over
    /// the settings.
    CLEARLY_AHEAD_SHARE: f64 = 0.85, Share in 0.5..=1;

    /// A duel is drawn, and two homes of a race are tied, if the two scores are within this share of each other.
    DRAW_MARGIN: f64 = 0.01, Share in 0..=0.1;

    /// Each tested home is compared with this many homes from across the map. A map with fewer homes has no
    /// steady homes.
    STEADINESS_RIVALS: usize = 30, Count in 10..=300;

    /// A steady home does better than this share of the rivals.
    STEADY_SHARE: f64 = 0.9, Share in 0.5..=1;

    /// The test slows down a pace that is at most this long, and speeds up any other pace.
    QUICK_PACE: u64 = 30, Seconds in 5..=300;

    /// The factor by which the test changes the pace.
    PACE_CHANGE: u64 = 6, Factor in 2..=20;

    /// The test lengthens a horizon that is at most this long, and shortens any other horizon.
    SHORT_HORIZON: u64 = 3 * 3600, Seconds in 3600..=21_600;

    /// The factor by which the test lengthens a short horizon.
    HORIZON_LENGTHENING: u64 = 4, Factor in 2..=8;

    /// The factor by which the test shortens a long horizon.
    HORIZON_SHORTENING: u64 = 2, Factor in 2..=8;

    // Races.

    /// The most homes that get a full search for a route.
    MAX_FULL_SEARCHES: usize = 10, Count in 1..=100;

    /// The most homes that get a quick search.
    MAX_QUICK_SEARCHES: usize = 40, Count in 10..=400;

    /// How many of the homes nearest to a target get a single chain planned.
    CHAIN_SEARCHES: usize = 300, Count in 40..=3000;

    /// A long list plans this many single chains for each of its rows, if that comes to more.
    CHAIN_SEARCHES_PER_ROW: usize = 4, Count in 1..=20;

    // Teams.

    /// How many more places are tried as the middle of a team than the number of sites that is asked for.
    SPARE_TEAM_PLACES: usize = 5, Count in 0..=50;

    /// By default, the least distance between teammates is the least distance between listed homes, divided
    /// by this number.
    TEAM_APART_DIVISOR: u32 = 2, Factor in 1..=10;

    /// By default, a member of a team of four is within this multiple of an opening's reach from the team's middle. The
    /// area grows in proportion to a larger team's size.
    TEAM_SPREAD_REACHES: f64 = 2.0, Factor in 0.1..=10;

    /// In a race, that distance is instead this many thirds of the least distance between listed homes.
    RACE_TEAM_SPREAD_THIRDS: u32 = 10, Count in 3..=60;

    /// The widest separation between members that is tried, as a multiple of an opening's reach.
    WIDEST_SEPARATION_REACHES: f64 = 0.75, Factor in 0.1..=2;

    /// The limit on that separation, as a multiple of the team's spread.
    WIDEST_SEPARATION_SPREADS: f64 = 1.1, Factor in 0.5..=2;

    /// The separations that are tried, as shares of the widest.
    TEAM_SEPARATIONS: [f64; 6] = [0.0, 0.2, 0.35, 0.5, 0.7, 1.0], Share in 0..=1;

    /// For each separation, this many more homes than the team has members get their scores measured well.
    SPARE_TEAM_HOMES: usize = 3, Count in 0..=20;

    /// Each of those homes plays this many openings alone.
    TEAM_CANDIDATE_RUNS: u64 = 12, Count in 1..=64;

    /// If fewer homes than this for each member have been played around a team's middle, more are played there.
    CANDIDATES_PER_MEMBER: usize = 25, Count in 1..=200;

    /// Around each middle, line-ups are started from this many of the best homes.
    FIRST_MEMBERS: usize = 4, Count in 1..=20;

    /// For each separation, this many line-ups play as a team.
    LINE_UPS_PER_SEPARATION: usize = 2, Count in 1..=20;

    /// How many games each of those line-ups plays.
    TEAM_TRIAL_RUNS: u64 = 4, Count in 1..=32;

    /// This many of the best line-ups are compared again.
    TEAM_FINALISTS: usize = 4, Count in 1..=20;

    /// How many games compare those line-ups.
    TEAM_FINALIST_RUNS: u64 = 12, Count in 1..=64;

    /// How many other homes are tried for the weakest member of the best line-up.
    REPLACEMENTS: usize = 2, Count in 0..=20;

    /// At most this many members are replaced in that way.
    REPLACEMENT_ROUNDS: usize = 2, Count in 0..=10;

    /// The weakest member should score at least this share of the members' mean score.
    WEAKEST_MEMBERS_SHARE: f64 = 0.6, Share in 0..=1;

    /// If the weakest member scores less, the line-up counts as if every member had lost this multiple of the shortfall.
    SHORTFALL_WEIGHT: f64 = 3.0, Weight in 0..=20;

    /// No home of one site is nearer to a home of another site than the team's spread divided by this number, unless the
    /// least distance between listed homes is shorter.
    SITE_DISTANCE_DIVISOR: u32 = 10, Factor in 1..=100;

    /// In a team's race, at most this many members get a turn at planning first.
    MAX_PLANNING_ORDERS: usize = 8, Count in 1..=100;

    /// How many games score the best line-up.
    TEAM_FINAL_RUNS: u64 = 16, Count in 4..=256;
}
