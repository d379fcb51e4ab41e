// Made from the job types' schemas by `make generated`.

type Input1 = Blob | {
  /** The id of an upload, or a data: URL. */
  file: string | Blob;
  /** Swaps black and white. */
  invert?: boolean;
  /** With a segment job: [column, row] in each region that is to be white. */
  at?: Array<Array<number>>;
  /** With a segment job: which of its scales the regions are of, counted from 0. */
  level?: number;
  /** Of a raster: the band to read, counted from 1, or alpha for where it has data. */
  band?: number | "alpha";
  /** The values that count as [black, white]. */
  range?: Array<number>;
  /** Of elevation_map: how its colours hold the heights. */
  encoding?: "terrain_rgb" | "terrarium";
  /** Of a shape file: the layer to read. */
  layer?: string;
  /** Of shapes: the property that gives each its value. */
  field?: string;
  /** Of shapes: how wide lines are drawn, in metres. */
  width?: number;
} | {
  /** The id of a job that has succeeded. */
  job: string;
  /** Swaps black and white. */
  invert?: boolean;
  /** With a segment job: [column, row] in each region that is to be white. */
  at?: Array<Array<number>>;
  /** With a segment job: which of its scales the regions are of, counted from 0. */
  level?: number;
  /** Of a raster: the band to read, counted from 1, or alpha for where it has data. */
  band?: number | "alpha";
  /** The values that count as [black, white]. */
  range?: Array<number>;
  /** Of elevation_map: how its colours hold the heights. */
  encoding?: "terrain_rgb" | "terrarium";
  /** Of a shape file: the layer to read. */
  layer?: string;
  /** Of shapes: the property that gives each its value. */
  field?: string;
  /** Of shapes: how wide lines are drawn, in metres. */
  width?: number;
} | string | {
  polygons: Array<Array<Array<number>>>;
  invert?: boolean;
  [other: string]: unknown;
} | {
  type: string;
  [other: string]: unknown;
} | null;

type Input2 = Blob | {
  /** The id of an upload, or a data: URL. */
  file: string | Blob;
  /** Of a shape file: the layer to read. */
  layer?: string;
  /** Of shapes: the property that gives each its class. */
  field?: string;
} | {
  /** The id of a job that has succeeded. */
  job: string;
  /** Of a shape file: the layer to read. */
  layer?: string;
  /** Of shapes: the property that gives each its class. */
  field?: string;
} | string | {
  lines: Array<{
    points: Array<Array<number>>;
    /** @default "secondary" */
    class?: "motorway" | "trunk" | "primary" | "secondary" | "tertiary" | "unclassified" | "residential";
    name?: string;
  }>;
} | {
  type: string;
  [other: string]: unknown;
} | null;

type Input3 = Blob | {
  /** The id of an upload, or a data: URL. */
  file: string | Blob;
  /** The layer to read from a file of shapes. */
  layer?: string;
} | {
  /** The id of a job that has succeeded. */
  job: string;
  /** The layer to read from a file of shapes. */
  layer?: string;
} | string | Array<Array<number>> | {
  distribution: "uniform" | "normal" | "ball" | "sphere" | "line";
  /** @default 1000 */
  count?: number;
  /** @default 2 */
  dimensions?: number;
  /** @default 0 */
  seed?: number;
} | Array<Array<unknown> | {
  [other: string]: unknown;
}> | null;

type Input4 = Blob | {
  /** The id of an upload, or a data: URL. */
  file: string | Blob;
} | {
  /** The id of a job that has succeeded. */
  job: string;
} | string | {
  vertices: Array<Array<number>>;
  faces?: Array<Array<number>>;
  [other: string]: unknown;
} | Array<Array<number>> | {
  distribution: "uniform" | "normal" | "ball" | "sphere" | "line";
  /** @default 1000 */
  count?: number;
  /** @default 2 */
  dimensions?: number;
  /** @default 0 */
  seed?: number;
};

type Input5 = Blob | {
  /** The id of an upload, or a data: URL. */
  file: string | Blob;
  /** The only band to read of this file, counted from 1. */
  band?: number;
} | {
  /** The id of a job that has succeeded. */
  job: string;
  /** The only band to read of this file, counted from 1. */
  band?: number;
} | string | Array<Blob | {
  /** The id of an upload, or a data: URL. */
  file: string | Blob;
  /** The only band to read of this file, counted from 1. */
  band?: number;
} | {
  /** The id of a job that has succeeded. */
  job: string;
  /** The only band to read of this file, counted from 1. */
  band?: number;
} | string>;

export interface Params {
  road: {
    /** Picks the city, and with no map at all its landscape too. @default 0 */
    seed?: number | null;
    /** How roads run where no pattern map decides: winding, in a grid, in rings and spokes, or a patchwork of the three. @default "mixed" */
    pattern?: "mixed" | "natural" | "raster" | "radial" | null;
    /** The water, hills and woods to invent: with no maps the seed picks one, and beside maps it supplies those that are missing and adds to their water and blockades. */
    landscape?: "coast" | "river" | "island" | "lake" | "valley" | "plain" | null;
    /** About how much of the dry land an invented population builds up: by default a 5 km world is one city, and a large one mostly country. */
    urban_share?: number | null;
    /** From west to east: the size of bounds by default, or else 5000. In metres. */
    world_width?: number | null;
    /** From south to north: by default it follows the shape of bounds or of the first map, or else is the width. In metres. */
    world_height?: number | null;
    /** The usual side of a block; it is shorter where people are dense and longer where they are few. In metres. @default 100 */
    street_length?: number | null;
    /** Cuts the blocks into lots and builds on them. @default false */
    buildings?: boolean | null;
    /** No building is taller; by default only its use and the size of its place limit it. In metres. */
    max_building_height?: number | null;
    /** Where people live, most on white; invented by default. */
    population_density_map?: Input1;
    /** Water, where it is half white or more; only bridges cross it. */
    water_bodies_map?: Input1;
    /** Ground that no road may touch, where it is half white or more. */
    blockades_map?: Input1;
    /** The height of the ground. */
    elevation_map?: Input1;
    /** The heights of [black, white]; by default the samples of a TIFF, a JPEG 2000 or an ASCII grid are heights, and any other map runs from 0 to 100. In metres. */
    elevation_range?: Array<number> | null;
    /** Where roads wind. */
    natural_pattern_map?: Input1;
    /** Where roads form a grid. */
    raster_pattern_map?: Input1;
    /** Where roads form rings and spokes about their spawn point. */
    radial_pattern_map?: Input1;
    /** Roads that stay as they are, and that new ones join: a file of lines, lines in metres, or an earlier job, which also brings its world. */
    existing_roads?: Input2;
    /** New roads and buildings keep to its white, and an earlier job's streets there are grown again. */
    site?: Input1;
    /** Brush strokes of water, blockades or population over the landscape or the maps, in order. In metres. */
    edits?: Array<{
      map: "water" | "blockades" | "population";
      value: number;
      points: Array<Array<number>>;
      radius: number;
    }> | null;
    /** Each [x, y] that highways start from; by default the invented places, or the peaks of a given population. In metres. */
    spawn_points?: Array<Array<number>> | null;
    /** The world's [west, south, east, north] on Earth; by default those of the first map that has a place. In degrees. */
    bounds?: Array<number> | null;
    /** Growth stops at this many edges, with a warning. @default 20000000 */
    max_edges?: number | null;
    /** The length of one segment of a highway. In metres. @default 80 */
    highway_length?: number | null;
    /** How far a highway runs between branches, and so the size of a cell. In metres. @default 800 */
    highway_branching_distance?: number | null;
    /** How many generations of highway grow from a spawn point. In generations. @default 10000 */
    max_highway_derivation?: number | null;
    /** How far a highway runs from where it branched off. In segments. @default 10000 */
    max_highway_branch_depth?: number | null;
    /** The width of the fan of rays with which a highway looks for people. In degrees. @default 60 */
    sampling_arc?: number | null;
    /** Where a ray takes its first sample: 100 by default, or the ray's end if that is nearer. In metres. */
    min_sampling_ray_length?: number | null;
    /** Where a ray takes its last sample, and its goal lies: 700 by default, or the first if that is further. In metres. */
    max_sampling_ray_length?: number | null;
    /** The least mean density along a ray that makes a goal; without a goal no highway branches off. @default 0.04 */
    min_sampling_weight?: number | null;
    /** A goal this near is reached, and the highway looks for the next. In metres. @default 400 */
    goal_distance_threshold?: number | null;
    /** How far one segment may turn toward its goal and pattern. In degrees. @default 12 */
    max_highway_goal_deviation?: number | null;
    /** How many generations of street grow from a highway; 0 gives highways only. In generations. @default 80 */
    max_street_derivation?: number | null;
    /** How far a street runs from where it branched off. In segments. @default 40 */
    max_street_branch_depth?: number | null;
    /** How long a side street waits, which lets through streets grow long first. In generations. @default 2 */
    street_branching_delay?: number | null;
    /** The smallest cell between highways that is given streets. In square metres. @default 20000 */
    min_block_area?: number | null;
    /** A road that ends this near a junction or a dead end joins it. In metres. @default 25 */
    snap_radius?: number | null;
    /** The shortest edge: 12 by default, or a fifth of a shorter street_length or highway_length. In metres. */
    min_road_length?: number | null;
    /** How far a road may turn to avoid water, a blockade or a steep slope. In degrees. @default 70 */
    max_obstacle_deviation_angle?: number | null;
    /** The longest bridge that a highway may build; 0 for none. In metres. @default 400 */
    max_bridge_length?: number | null;
    /** The steepest edge, as rise over run. @default 0.15 */
    max_grade?: number | null;
  };
  coral: {
    /** Picks the coral; the same seed always grows the same one. @default 0 */
    seed?: number | null;
    /** The exact number of particles, seeds included. @default 20000 */
    particles?: number | null;
    /** The kind of coral, which shapes its growth and sets the defaults of the rest; classic is free growth. @default "classic" */
    form?: "classic" | "branching" | "table" | "fan" | "massive" | "column" | "staghorn" | "brain" | "cauliflower" | "plate" | "reef" | null;
    /** The chance that a walker sticks each time it touches the colony; lower is denser. 1 for classic. */
    sticking_probability?: number | null;
    /** How many colonies to start, or the lattice point of each. One at the origin for classic, and 32 for a reef. */
    seeds?: number | Array<Array<number>> | null;
    /** Whether there is a floor under the lowest seed. Every form but classic has one. */
    substrate?: boolean | null;
    /** A current [x, y, z], each from -1 to 1, that carries the walkers; the coral grows into it. None for classic. */
    drift?: Array<number> | null;
    /** The side of a cube about the origin that the coral must stay within; unbounded by default. In sites. */
    grid_size?: number | null;
    /** How far beyond the colony walkers start. In sites. @default 5 */
    spawn_distance?: number | null;
    /** Starts walkers on a fixed sphere about the seed instead; smaller is denser. In sites. */
    spawn_radius?: number | null;
    /** The moves after which a walker starts again; a jump across open water is one move. In moves. @default 100000 */
    max_steps?: number | null;
  };
  hull: {
    /** The points: a list of [x, y] or [x, y, z]; a file (CSV or other delimited text, JSON, NPY, LAS, PTS, GLB, OBJ, PLY, STL, Qhull's text, GeoJSON or another file of shapes); a coral or road job; or a distribution. @default {"distribution":"normal","count":1000} */
    points?: Input3;
    /** Which two or three columns are the coordinates, by name or by number from 0. By default those named x, y and z or lon and lat, or else the only ones with numbers. */
    columns?: Array<string | number> | null;
    /** A column or a property, by name or by number from 0. The points that share a value of it get a result of their own. */
    group_by?: string | number | null;
    /** Takes the points for longitudes and latitudes on WGS 84, and measures in metres. @default false */
    geodesic?: boolean | null;
  };
  closest_pair: {
    /** The points: a list of [x, y] or [x, y, z]; a file (CSV or other delimited text, JSON, NPY, LAS, PTS, GLB, OBJ, PLY, STL, Qhull's text, GeoJSON or another file of shapes); a coral or road job; or a distribution. @default {"distribution":"normal","count":1000} */
    points?: Input3;
    /** Which two or three columns are the coordinates, by name or by number from 0. By default those named x, y and z or lon and lat, or else the only ones with numbers. */
    columns?: Array<string | number> | null;
    /** A column or a property, by name or by number from 0. The points that share a value of it get a result of their own. */
    group_by?: string | number | null;
    /** Takes the points for longitudes and latitudes on WGS 84, and measures in metres. @default false */
    geodesic?: boolean | null;
    /** Also finds so many nearest neighbours of every point. */
    neighbors?: number | null;
  };
  collider: {
    /** The mesh, closed or not: an OBJ, PLY, STL or GLB file; its vertices and faces as JSON; or a coral job. With max_parts 1 it may be any points that a hull takes. */
    mesh: Input4;
    /** The most convex parts. @default 32 */
    max_parts?: number | null;
    /** The most vertices of each part. 64 suits PhysX, and with its 124 triangles Unity. @default 64 */
    max_vertices?: number | null;
    /** A part is cut no further once it strays from the mesh by less than this share of the mesh's longest side. @default 0.01 */
    tolerance?: number | null;
  };
  segment: {
    /** An image or raster of up to 500 megapixels and 16 bands, or a list of files on one grid, which become its bands. */
    image: Input5;
    /** Regions merge while that costs less than its square; larger gives larger regions. @default 30 */
    scale?: number | null;
    /** In place of scale, up to 8 in ascending order: each level merges the regions of the one before. */
    scales?: Array<number> | null;
    /** How much of the cost is the regions' shape; the rest is their colour. @default 0.1 */
    shape?: number | null;
    /** How much of the shape's cost asks for round regions; the rest asks for smooth borders. @default 0.5 */
    compactness?: number | null;
    /** Smaller regions join their cheapest neighbour at the end, whatever it costs. In pixels. @default 1 */
    min_size?: number | null;
    /** Names for the normalised difference of two bands' means in each region, such as {"ndvi": [4, 3]}; bands count from 1. */
    indices?: {
      [other: string]: unknown;
    } | null;
    /** A weight for each band, alpha apart; only their ratios count. Equal by default. */
    band_weights?: Array<number> | null;
    /** A pixel with this value in every band belongs to no region; by default the file's own. */
    nodata?: number | null;
    /** The samples that count as 0 and 255 in costs: by default the type's whole range, but the data's own for a TIFF, a JPEG 2000 or an ASCII grid of more than 8 bits. */
    value_range?: Array<number> | null;
    /** Whether two regions must each be the other's cheapest neighbour, or one may choose. @default "mutual_best" */
    heuristic?: "mutual_best" | "best" | null;
    /** Whether shape is judged by a region's border or its bounding box. @default "perimeter" */
    shape_measure?: "perimeter" | "extent" | null;
    /** Merging begins in tiles of this side, so that memory follows the tile. None by default, but 4096 above 100 megapixels. In pixels. */
    tile_size?: number | null;
  };
}

export interface Formats {
  road: {
    json: {
    };
    png: {
      /** By default it follows from the height and the world's shape; the longer side is 1600. In pixels. */
      width?: number | null;
      /** By default it follows from the width. In pixels. */
      height?: number | null;
      /** The colour of open land, or behind a 3D view; it may be transparent. Only the default has fields on it. @default "#f1f0e3" */
      background?: string | null;
      /** What a map shows. roads is streets and highways; default adds terrain, land, blocks, blockades, water, buildings, places and road_names. @default "default" */
      layers?: string | null;
      /** Shows only a part of the world, so many times larger. @default 1 */
      zoom?: number | null;
      /** The middle of that part, from the west; by default the world's. In metres. */
      center_x?: number | null;
      /** The middle of that part, from the south. In metres. */
      center_y?: number | null;
      /** Gives a 3D view instead of a map: 0 looks from the south, and 90 from the east. In degrees. */
      azimuth?: number | null;
      /** The 3D camera's angle above the horizon; 35 by default. In degrees. */
      elevation?: number | null;
      /** Gives a view in perspective from this point, as x,y,z, in place of azimuth and elevation. They are metres from the west, from the south and above the ground. */
      eye?: string | null;
      /** The point that the eye looks at, in the same coordinates; by default the middle. */
      look_at?: string | null;
      /** The eye's field of view from top to bottom; 50 by default. In degrees. */
      fov?: number | null;
      /** The 3D model: plain volumes, or textured streets and buildings for eye level. @default "blocks" */
      detail?: "blocks" | "streets" | null;
      /** Gives a grey raster of the whole world instead, 1025 samples long by default: the graded ground in 16 bits over height_range, or an 8-bit mask. */
      channel?: "height" | "water" | "roads" | "buildings" | "trees" | null;
    };
    svg: {
      /** By default it follows from the height and the world's shape; the longer side is 1600. In pixels. */
      width?: number | null;
      /** By default it follows from the width. In pixels. */
      height?: number | null;
      /** The colour of open land, or behind a 3D view; it may be transparent. Only the default has fields on it. @default "#f1f0e3" */
      background?: string | null;
      /** What a map shows. roads is streets and highways; default adds terrain, land, blocks, blockades, water, buildings, places and road_names. @default "default" */
      layers?: string | null;
      /** Shows only a part of the world, so many times larger. @default 1 */
      zoom?: number | null;
      /** The middle of that part, from the west; by default the world's. In metres. */
      center_x?: number | null;
      /** The middle of that part, from the south. In metres. */
      center_y?: number | null;
    };
    obj: {
      /** The 3D model: plain volumes, or textured streets and buildings for eye level. @default "blocks" */
      detail?: "blocks" | "streets" | null;
      /** Only this window, as x0,y0,x1,y1 in metres from the west and the south. Windows that share a side join without gap or overlap. */
      bbox?: string | null;
      /** Which parts to write. Only detail=streets has trees and lamps, and collision is a plain copy of all that is solid, for physics. @default "terrain,water,streets,highways,bridges,buildings,trees,lamps" */
      parts?: string | null;
      /** The most triangles of the whole plain model. The ground gets coarser, and outlying roads and small buildings go. In glb they are painted on the ground instead. */
      max_triangles?: number | null;
    };
    glb: {
      /** The 3D model: plain volumes, or textured streets and buildings for eye level. @default "blocks" */
      detail?: "blocks" | "streets" | null;
      /** Only this window, as x0,y0,x1,y1 in metres from the west and the south. Windows that share a side join without gap or overlap. */
      bbox?: string | null;
      /** Which parts to write. Only detail=streets has trees and lamps, and collision is a plain copy of all that is solid, for physics. @default "terrain,water,streets,highways,bridges,buildings,trees,lamps" */
      parts?: string | null;
      /** The most triangles of the whole plain model. The ground gets coarser, and outlying roads and small buildings go. In glb they are painted on the ground instead. */
      max_triangles?: number | null;
      /** Makes the file several times smaller, by extensions that three.js reads but Godot and Blender do not. @default false */
      compress?: boolean | null;
    };
    stl: {
      /** Only this window, as x0,y0,x1,y1 in metres from the west and the south. Windows that share a side join without gap or overlap. */
      bbox?: string | null;
      /** Which parts to write. Only detail=streets has trees and lamps, and collision is a plain copy of all that is solid, for physics. @default "terrain,water,streets,highways,bridges,buildings,trees,lamps" */
      parts?: string | null;
      /** The most triangles of the whole plain model. The ground gets coarser, and outlying roads and small buildings go. In glb they are painted on the ground instead. */
      max_triangles?: number | null;
    };
    ply: {
      /** Only this window, as x0,y0,x1,y1 in metres from the west and the south. Windows that share a side join without gap or overlap. */
      bbox?: string | null;
      /** Which parts to write. Only detail=streets has trees and lamps, and collision is a plain copy of all that is solid, for physics. @default "terrain,water,streets,highways,bridges,buildings,trees,lamps" */
      parts?: string | null;
      /** The most triangles of the whole plain model. The ground gets coarser, and outlying roads and small buildings go. In glb they are painted on the ground instead. */
      max_triangles?: number | null;
    };
    raw: {
      /** Samples from the west edge to the east. By default it follows from the height and the world's shape; the longer side is 1025. In pixels. */
      width?: number | null;
      /** Samples from the north edge to the south. In pixels. */
      height?: number | null;
    };
    tiff: {
      /** Samples from the west edge to the east. By default it follows from the height and the world's shape; the longer side is 1025. In pixels. */
      width?: number | null;
      /** Samples from the north edge to the south. In pixels. */
      height?: number | null;
    };
    geojson: {
      /** Which features to write; each has its layer as a property. @default "roads,blocks,buildings" */
      layers?: string | null;
    };
    gpkg: {
      /** Which tables to write. @default "roads,blocks,buildings,water,land,places" */
      layers?: string | null;
    };
    osm: {
    };
    pmtiles: {
      /** The last zoom to hold. Only 14 is sure to have the buildings. @default 14 */
      max_zoom?: number | null;
    };
    safetensors: {
    };
  };
  coral: {
    json: {
      /** Shows only so many of the first particles: a frame of the growth. */
      upto?: number | null;
    };
    png: {
      /** The same as the height by default, or else 1024. In pixels. */
      width?: number | null;
      /** The same as the width by default. In pixels. */
      height?: number | null;
      /** The colour behind the coral; it may be transparent. With the default a reef is under water. @default "#f5f2ed" */
      background?: string | null;
      /** Where the camera stands around the coral: 0 on the +z side, 90 on the +x side. In degrees. @default 20 */
      azimuth?: number | null;
      /** The camera's angle above the horizon. In degrees. @default 18 */
      elevation?: number | null;
      /** Gives a view in perspective from this point, as x,y,z, in place of azimuth and elevation. They are the particles' own coordinates, with y up. */
      eye?: string | null;
      /** The point that the eye looks at, in the same coordinates; by default the middle. */
      look_at?: string | null;
      /** The eye's field of view from top to bottom; 50 by default. In degrees. */
      fov?: number | null;
      /** An organic surface, the lattice's exposed faces, or a few tumbled cubes for each particle. @default "smooth" */
      style?: "smooth" | "voxels" | "cubes" | null;
      /** The base colour, which pales towards the tips; each form has its own, and so has each colony of a reef. */
      color?: string | null;
      /** Shows only so many of the first particles: a frame of the growth. */
      upto?: number | null;
      /** Polyps give the smooth style the fine cups or ridges of living coral: as shading in a picture, and as a normal map in glb. @default "plain" */
      surface?: "plain" | "polyps" | null;
    };
    obj: {
      /** An organic surface, the lattice's exposed faces, or a few tumbled cubes for each particle. @default "smooth" */
      style?: "smooth" | "voxels" | "cubes" | null;
      /** The base colour, which pales towards the tips; each form has its own, and so has each colony of a reef. */
      color?: string | null;
      /** Shows only so many of the first particles: a frame of the growth. */
      upto?: number | null;
      /** Scales the mesh to this longest side, which slicers read as millimetres. */
      size?: number | null;
      /** Thickens the limbs of the smooth style to at least this, in the units of size. @default 0 */
      min_thickness?: number | null;
      /** Gives the smooth style a flat foot to stand on, which joins every colony. @default false */
      base?: boolean | null;
      /** The most triangles. The smallest twigs go, and the smooth style is simplified and stays closed; the others get larger boxes. */
      max_triangles?: number | null;
    };
    glb: {
      /** An organic surface, the lattice's exposed faces, or a few tumbled cubes for each particle. @default "smooth" */
      style?: "smooth" | "voxels" | "cubes" | null;
      /** The base colour, which pales towards the tips; each form has its own, and so has each colony of a reef. */
      color?: string | null;
      /** Shows only so many of the first particles: a frame of the growth. */
      upto?: number | null;
      /** Scales the mesh to this longest side, which slicers read as millimetres. */
      size?: number | null;
      /** Thickens the limbs of the smooth style to at least this, in the units of size. @default 0 */
      min_thickness?: number | null;
      /** Gives the smooth style a flat foot to stand on, which joins every colony. @default false */
      base?: boolean | null;
      /** The most triangles. The smallest twigs go, and the smooth style is simplified and stays closed; the others get larger boxes. */
      max_triangles?: number | null;
      /** Polyps give the smooth style the fine cups or ridges of living coral: as shading in a picture, and as a normal map in glb. @default "plain" */
      surface?: "plain" | "polyps" | null;
      /** Makes the file several times smaller, by extensions that three.js reads but Godot and Blender do not. @default false */
      compress?: boolean | null;
    };
    stl: {
      /** An organic surface, the lattice's exposed faces, or a few tumbled cubes for each particle. @default "smooth" */
      style?: "smooth" | "voxels" | "cubes" | null;
      /** The base colour, which pales towards the tips; each form has its own, and so has each colony of a reef. */
      color?: string | null;
      /** Shows only so many of the first particles: a frame of the growth. */
      upto?: number | null;
      /** Scales the mesh to this longest side, which slicers read as millimetres. */
      size?: number | null;
      /** Thickens the limbs of the smooth style to at least this, in the units of size. @default 0 */
      min_thickness?: number | null;
      /** Gives the smooth style a flat foot to stand on, which joins every colony. @default false */
      base?: boolean | null;
      /** The most triangles. The smallest twigs go, and the smooth style is simplified and stays closed; the others get larger boxes. */
      max_triangles?: number | null;
    };
    ply: {
      /** An organic surface, the lattice's exposed faces, or a few tumbled cubes for each particle. @default "smooth" */
      style?: "smooth" | "voxels" | "cubes" | null;
      /** The base colour, which pales towards the tips; each form has its own, and so has each colony of a reef. */
      color?: string | null;
      /** Shows only so many of the first particles: a frame of the growth. */
      upto?: number | null;
      /** Scales the mesh to this longest side, which slicers read as millimetres. */
      size?: number | null;
      /** Thickens the limbs of the smooth style to at least this, in the units of size. @default 0 */
      min_thickness?: number | null;
      /** Gives the smooth style a flat foot to stand on, which joins every colony. @default false */
      base?: boolean | null;
      /** The most triangles. The smallest twigs go, and the smooth style is simplified and stays closed; the others get larger boxes. */
      max_triangles?: number | null;
    };
    safetensors: {
    };
  };
  hull: {
    json: {
    };
    png: {
      /** Follows from the height and the points' shape; with neither, the longer side is 1024. In pixels. */
      width?: number | null;
      /** Follows from the width and the points' shape. In pixels. */
      height?: number | null;
      /** The colour behind the points; it may be transparent. @default "#f5f2ed" */
      background?: string | null;
      /** For points in space, where the camera stands: 0 on the +z side, 90 on the +x side. In degrees. @default 30 */
      azimuth?: number | null;
      /** For points in space, the camera's angle above the horizon, with y up. In degrees. @default 22 */
      elevation?: number | null;
      /** Gives a view in perspective from this point, as x,y,z, in place of azimuth and elevation. It is for points in space, in their own coordinates, with y up. */
      eye?: string | null;
      /** The point that the eye looks at, in the same coordinates; by default the middle. */
      look_at?: string | null;
      /** The eye's field of view from top to bottom; 50 by default. In degrees. */
      fov?: number | null;
    };
    svg: {
      /** Follows from the height and the points' shape; with neither, the longer side is 1024. In pixels. */
      width?: number | null;
      /** Follows from the width and the points' shape. In pixels. */
      height?: number | null;
      /** The colour behind the points; it may be transparent. @default "#f5f2ed" */
      background?: string | null;
      /** For points in space, where the camera stands: 0 on the +z side, 90 on the +x side. In degrees. @default 30 */
      azimuth?: number | null;
      /** For points in space, the camera's angle above the horizon, with y up. In degrees. @default 22 */
      elevation?: number | null;
      /** Gives a view in perspective from this point, as x,y,z, in place of azimuth and elevation. It is for points in space, in their own coordinates, with y up. */
      eye?: string | null;
      /** The point that the eye looks at, in the same coordinates; by default the middle. */
      look_at?: string | null;
      /** The eye's field of view from top to bottom; 50 by default. In degrees. */
      fov?: number | null;
    };
    geojson: {
    };
    obj: {
    };
    glb: {
      /** Makes the file several times smaller, by extensions that three.js reads but Godot and Blender do not. @default false */
      compress?: boolean | null;
    };
    stl: {
    };
    ply: {
    };
    safetensors: {
    };
  };
  closest_pair: {
    json: {
    };
    png: {
      /** Follows from the height and the points' shape; with neither, the longer side is 1024. In pixels. */
      width?: number | null;
      /** Follows from the width and the points' shape. In pixels. */
      height?: number | null;
      /** The colour behind the points; it may be transparent. @default "#f5f2ed" */
      background?: string | null;
      /** For points in space, where the camera stands: 0 on the +z side, 90 on the +x side. In degrees. @default 30 */
      azimuth?: number | null;
      /** For points in space, the camera's angle above the horizon, with y up. In degrees. @default 22 */
      elevation?: number | null;
      /** Gives a view in perspective from this point, as x,y,z, in place of azimuth and elevation. It is for points in space, in their own coordinates, with y up. */
      eye?: string | null;
      /** The point that the eye looks at, in the same coordinates; by default the middle. */
      look_at?: string | null;
      /** The eye's field of view from top to bottom; 50 by default. In degrees. */
      fov?: number | null;
    };
    svg: {
      /** Follows from the height and the points' shape; with neither, the longer side is 1024. In pixels. */
      width?: number | null;
      /** Follows from the width and the points' shape. In pixels. */
      height?: number | null;
      /** The colour behind the points; it may be transparent. @default "#f5f2ed" */
      background?: string | null;
      /** For points in space, where the camera stands: 0 on the +z side, 90 on the +x side. In degrees. @default 30 */
      azimuth?: number | null;
      /** For points in space, the camera's angle above the horizon, with y up. In degrees. @default 22 */
      elevation?: number | null;
      /** Gives a view in perspective from this point, as x,y,z, in place of azimuth and elevation. It is for points in space, in their own coordinates, with y up. */
      eye?: string | null;
      /** The point that the eye looks at, in the same coordinates; by default the middle. */
      look_at?: string | null;
      /** The eye's field of view from top to bottom; 50 by default. In degrees. */
      fov?: number | null;
    };
    geojson: {
    };
    csv: {
    };
    safetensors: {
    };
  };
  collider: {
    json: {
    };
    png: {
      /** The same as the height by default, or else 1024. In pixels. */
      width?: number | null;
      /** The same as the width by default. In pixels. */
      height?: number | null;
      /** The colour behind the parts; it may be transparent. @default "#f5f2ed" */
      background?: string | null;
      /** Where the camera stands: 0 on the +z side, 90 on the +x side. In degrees. @default 20 */
      azimuth?: number | null;
      /** The camera's angle above the horizon, with y up. In degrees. @default 22 */
      elevation?: number | null;
      /** Gives a view in perspective from this point, as x,y,z, in place of azimuth and elevation. They are the mesh's own coordinates, with y up. */
      eye?: string | null;
      /** The point that the eye looks at, in the same coordinates; by default the middle. */
      look_at?: string | null;
      /** The eye's field of view from top to bottom; 50 by default. In degrees. */
      fov?: number | null;
    };
    obj: {
      /** Names the parts as that engine's importer expects of convex colliders. @default "plain" */
      names?: "plain" | "godot" | "unreal" | null;
    };
    glb: {
      /** Names the parts as that engine's importer expects of convex colliders. @default "plain" */
      names?: "plain" | "godot" | "unreal" | null;
      /** Makes the file several times smaller, by extensions that three.js reads but Godot and Blender do not. @default false */
      compress?: boolean | null;
    };
    stl: {
      /** Names the parts as that engine's importer expects of convex colliders. @default "plain" */
      names?: "plain" | "godot" | "unreal" | null;
    };
    ply: {
      /** Names the parts as that engine's importer expects of convex colliders. @default "plain" */
      names?: "plain" | "godot" | "unreal" | null;
    };
    safetensors: {
    };
  };
  segment: {
    json: {
      /** Which of the job's scales, counted from 0. @default 0 */
      level?: number | null;
    };
    png: {
      /** Which of the job's scales, counted from 0. @default 0 */
      level?: number | null;
      /** By default the image's own, or what follows from the height. In pixels. */
      width?: number | null;
      /** By default the image's own, or what follows from the width. In pixels. */
      height?: number | null;
      /** The colour where there is no data, and around the image. @default "transparent" */
      background?: string | null;
      /** Draws a line between regions. @default false */
      borders?: boolean | null;
      /** The colour of those lines. @default "#000000a0" */
      border_color?: string | null;
      /** The band shown as red, counted from 1. @default 1 */
      red?: number | null;
      /** The band shown as green: 2, or the same as red if there are fewer than three. */
      green?: number | null;
      /** The band shown as blue: 3, or the same as red if there are fewer than three. */
      blue?: number | null;
      /** percentile spreads the middle 96% of each band from black to white; auto does so for all but ordinary grey and colour pictures. @default "auto" */
      stretch?: "auto" | "none" | "percentile" | null;
      /** Shows the image itself in place of the regions' means, under any borders. @default false */
      original?: boolean | null;
    };
    svg: {
      /** Which of the job's scales, counted from 0. @default 0 */
      level?: number | null;
      /** By default the image's own, or what follows from the height. In pixels. */
      width?: number | null;
      /** By default the image's own, or what follows from the width. In pixels. */
      height?: number | null;
      /** The colour where there is no data, and around the image. @default "transparent" */
      background?: string | null;
      /** Draws a line between regions. @default false */
      borders?: boolean | null;
      /** The colour of those lines. @default "#000000a0" */
      border_color?: string | null;
      /** The band shown as red, counted from 1. @default 1 */
      red?: number | null;
      /** The band shown as green: 2, or the same as red if there are fewer than three. */
      green?: number | null;
      /** The band shown as blue: 3, or the same as red if there are fewer than three. */
      blue?: number | null;
      /** percentile spreads the middle 96% of each band from black to white; auto does so for all but ordinary grey and colour pictures. @default "auto" */
      stretch?: "auto" | "none" | "percentile" | null;
      /** How far a border may move to lose its steps; neighbours still share it exactly. In pixels. @default 0 */
      simplify?: number | null;
    };
    geojson: {
      /** Which of the job's scales, counted from 0. @default 0 */
      level?: number | null;
      /** How far a border may move to lose its steps; neighbours still share it exactly. In pixels. @default 0 */
      simplify?: number | null;
      /** Gives pixel coordinates even if the image has a place on Earth. @default false */
      pixels?: boolean | null;
    };
    gpkg: {
      /** Which of the job's scales, counted from 0. @default 0 */
      level?: number | null;
      /** How far a border may move to lose its steps; neighbours still share it exactly. In pixels. @default 0 */
      simplify?: number | null;
      /** Gives pixel coordinates even if the image has a place on Earth. @default false */
      pixels?: boolean | null;
    };
    fgb: {
      /** Which of the job's scales, counted from 0. @default 0 */
      level?: number | null;
      /** How far a border may move to lose its steps; neighbours still share it exactly. In pixels. @default 0 */
      simplify?: number | null;
      /** Gives pixel coordinates even if the image has a place on Earth. @default false */
      pixels?: boolean | null;
    };
    csv: {
      /** Which of the job's scales, counted from 0. @default 0 */
      level?: number | null;
      /** How far a border may move to lose its steps; neighbours still share it exactly. In pixels. @default 0 */
      simplify?: number | null;
      /** Gives pixel coordinates even if the image has a place on Earth. @default false */
      pixels?: boolean | null;
      /** Ends each row with its region's polygon, in the column WKT. @default true */
      polygons?: boolean | null;
    };
    npy: {
      /** Which of the job's scales, counted from 0. @default 0 */
      level?: number | null;
    };
    tiff: {
      /** Which of the job's scales, counted from 0. @default 0 */
      level?: number | null;
    };
    safetensors: {
      /** Which of the job's scales, counted from 0. @default 0 */
      level?: number | null;
    };
  };
}
