// The parts of the game's client that the plugin uses, apart from those that the two console lines read. Energy and
// silver are in units, and times are in Unix seconds. An optional call exists only in some forks.

interface GamePlace {
  x: number;
  y: number;
}

interface GamePlanet {
  locationId: string;
  owner: string;
  energy: number;
  energyCap: number;
  defense: number;
  silver: number;
  upgradeState: number[];
  heldArtifactIds?: string[];
  /** Missing if the planet's place has not been mined. */
  location?: { coords: GamePlace };
}

interface GameVoyage {
  eventId?: string;
  player: string;
  fromPlanet: string;
  toPlanet: string;
  energyArriving: number;
  /** Punk gives the tick instead of the time. */
  arrivalTime?: number;
  arrivalTick?: number;
}

interface GameChunk {
  chunkFootprint: { bottomLeft: GamePlace; sideLength: number };
  planetLocations: { coords: GamePlace; hash: string }[];
}

interface GameTransaction {
  submittedPromise: Promise<unknown>;
  confirmedPromise: Promise<unknown>;
}

declare const df: {
  getContractConstants(): Record<string, unknown>;
  getWorldRadius(): number;
  getInnerRadius?(): number;
  getRevealedLocations?(): Map<string, unknown>;
  locationBigIntFromCoords(place: GamePlace): Promise<{ toString(): string }> | { toString(): string };
  spaceTypePerlin?(place: GamePlace, floor: boolean): Promise<number> | number;
  biomebasePerlin?(place: GamePlace, floor: boolean): Promise<number> | number;
  getChainTimeMs?(): number;
  convertTickToMs?(tick: number): number;

  getExploredChunks(): Iterable<GameChunk>;
  getGameObjects?(): { touchedPlanetIds?: Set<string> };
  addNewChunk?(chunk: GameChunk): unknown;
  bulkAddNewChunks(chunks: GameChunk[]): Promise<void>;

  getAccount(): string;
  getHomeCoords?(): GamePlace | undefined;
  getPaused?(): boolean;
  getGameover?(): boolean;
  getPlanetWithId(id: string): GamePlanet | undefined;
  getMyPlanets(): GamePlanet[];
  getMyArtifacts?(): { id: string; artifactType: number; controller: string }[];
  getAllVoyages(): GameVoyage[];
  getUnconfirmedMoves?(): unknown[];
  checkVictoryCondition?(): boolean;

  move(
    from: string,
    to: string,
    energy: number,
    silver: number,
    artifact?: string,
    abandons?: boolean,
  ): Promise<GameTransaction>;
  upgrade(planet: string, branch: number): Promise<GameTransaction>;
  withdrawSilver(planet: string, amount: number): Promise<GameTransaction>;
  prospectPlanet(planet: string): Promise<GameTransaction>;
  findArtifact(planet: string): Promise<GameTransaction>;
  addJunk(planet: string): Promise<GameTransaction>;
  claimVictory(): Promise<GameTransaction>;
};

declare const ui: {
  getSelectedPlanet?(): GamePlanet | undefined;
  centerCoords?(place: GamePlace): void;
  getViewport(): {
    worldToCanvasCoords(place: GamePlace): GamePlace;
    worldToCanvasDist(distance: number): number;
  };
};
