// The words that names.c puts together.
#pragma once

// A head and a tail make a place, in the manner of English ones.
static const char *const heads[] = {
    "Ab",   "Ald",  "Am",    "Ash",   "Ax",   "Bar",   "Beck",  "Bel",    "Ber",  "Bex",  "Bick",  "Black",
    "Blan", "Brad", "Bram",  "Bran",  "Bray", "Brock", "Brom",  "Buck",   "Bur",  "Cal",  "Cam",   "Car",
    "Chad", "Chel", "Chil",  "Clay",  "Clif", "Col",   "Cran",  "Crow",   "Dal",  "Dar",  "Den",   "Dor",
    "Dray", "Dun",  "Eg",    "El",    "Ep",   "Ever",  "Fair",  "Fal",    "Far",  "Fen",  "Fox",   "Fram",
    "Gar",  "Gil",  "Glen",  "Gos",   "Gran", "Had",   "Hal",   "Har",    "Hart", "Haw",  "Hazel", "Hen",
    "Hol",  "Hor",  "Il",    "Kel",   "Ken",  "Kings", "Kirk",  "Lam",    "Lang", "Lark", "Led",   "Lin",
    "Lud",  "Lyn",  "Mal",   "Mar",   "Mel",  "Mil",   "Mor",   "Nether", "New",  "Nor",  "Oak",   "Ot",
    "Pen",  "Pres", "Rad",   "Raven", "Red",  "Rock",  "Ros",   "Rush",   "Sal",  "Sand", "Sel",   "Shel",
    "Ship", "Stan", "Stock", "Sud",   "Swan", "Tam",   "Thorn", "Til",    "Tor",  "Wal",  "War",   "Wen",
    "Whit", "Wil",  "Win",   "Wood",  "Yar"};

static const char *const tails[] = {
    "borough", "bourne",  "bridge", "brook", "bury",  "by",    "caster", "cliffe", "combe", "cote",
    "croft",   "dale",    "den",    "don",   "field", "fold",  "ford",   "gate",   "grave", "ham",
    "haven",   "hill",    "holme",  "holt",  "hope",  "hurst", "leigh",  "ley",    "low",   "mead",
    "mere",    "minster", "mont",   "moor",  "ridge", "sey",   "shaw",   "stead",  "stoke", "stow",
    "thorpe",  "ton",     "wade",   "well",  "wick",  "wold",  "worth",  "wich"};

static const char *const linked_tails[] = {"ingbury", "ingdale", "ingdon", "ingfield", "ingford",
                                           "ingham",  "ingley",  "ington", "ingwood",  "ingworth"};

static const char *const place_prefixes[] = {"Upper", "Lower", "Great", "Little", "East",   "West",
                                             "North", "South", "Long",  "Old",    "Church", "Market"};

static const char *const place_suffixes[] = {"Green",  "End",  "Cross", "Heath",
                                             "Common", "Mill", "Farm",  "Bank"};

// What streets are called after.
static const char *const things[] = {
    "Abbey",   "Acacia",   "Acorn",     "Albion",     "Alder",    "Almond",   "Anchor",     "Anvil",
    "Apple",   "Arbour",   "Archer",    "Armoury",    "Aspen",    "Autumn",   "Badger",     "Baker",
    "Barley",  "Barn",     "Barrack",   "Beacon",     "Beech",    "Bell",     "Belvedere",  "Birch",
    "Bishop",  "Blossom",  "Bluebell",  "Boundary",   "Bracken",  "Bramble",  "Brewery",    "Briar",
    "Brick",   "Broad",    "Broom",     "Butcher",    "Cable",    "Candle",   "Cannon",     "Castle",
    "Cedar",   "Chalk",    "Chancery",  "Chandler",   "Chapel",   "Charter",  "Cherry",     "Chestnut",
    "Church",  "Cloister", "Clover",    "Coach",      "College",  "Common",   "Compass",    "Cooper",
    "Copper",  "Coppice",  "Corn",      "Cornflower", "Cotton",   "Court",    "Cowslip",    "Crane",
    "Cross",   "Crown",    "Curlew",    "Cypress",    "Dairy",    "Daisy",    "Damson",     "Dove",
    "Draper",  "Drover",   "Duke",      "Dyer",       "Eagle",    "Earl",     "Elder",      "Elm",
    "Empire",  "Exchange", "Falcon",    "Fallow",     "Farrier",  "Fern",     "Finch",      "Flax",
    "Flint",   "Forge",    "Foundry",   "Fountain",   "Foxglove", "Friar",    "Garden",     "Garland",
    "Glebe",   "Glover",   "Gorse",     "Granary",    "Grange",   "Granite",  "Green",      "Guild",
    "Hare",    "Harrow",   "Harvest",   "Hawthorn",   "Heath",    "Heather",  "Hermitage",  "Heron",
    "Hickory", "Holly",    "Honey",     "Hop",        "Hunter",   "Iris",     "Iron",       "Ivy",
    "Jasmine", "Jubilee",  "Juniper",   "Kestrel",    "Kiln",     "King",     "Kingfisher", "Knight",
    "Lantern", "Lapwing",  "Larch",     "Laurel",     "Lavender", "Liberty",  "Library",    "Lilac",
    "Lily",    "Lime",     "Linden",    "Linnet",     "Lodge",    "Magnolia", "Magpie",     "Mallard",
    "Malt",    "Manor",    "Maple",     "Marble",     "Marigold", "Market",   "Mason",      "Meadow",
    "Mercer",  "Merchant", "Merlin",    "Mill",       "Mint",     "Monk",     "Mulberry",   "Myrtle",
    "Nettle",  "Nursery",  "Olive",     "Orchard",    "Osprey",   "Otter",    "Paddock",    "Palace",
    "Park",    "Parson",   "Partridge", "Pasture",    "Pear",     "Pepper",   "Pilgrim",    "Pine",
    "Plough",  "Plover",   "Plum",      "Poplar",     "Poppy",    "Potter",   "Primrose",   "Prince",
    "Priory",  "Prospect", "Quarry",    "Queen",      "Quince",   "Rectory",  "Reed",       "Regent",
    "Robin",   "Rookery",  "Rope",      "Rose",       "Rosemary", "Rowan",    "Rye",        "Saddler",
    "Saffron", "Sage",     "Salt",      "Sawyer",     "School",   "Shepherd", "Silk",       "Silver",
    "Skylark", "Slate",    "Smithy",    "Sorrel",     "Sparrow",  "Spindle",  "Spring",     "Spruce",
    "Stable",  "Starling", "Station",   "Stone",      "Summer",   "Swallow",  "Sycamore",   "Tanner",
    "Teal",    "Temple",   "Thatcher",  "Thistle",    "Thrush",   "Thyme",    "Timber",     "Tinker",
    "Tithe",   "Tower",    "Trinity",   "Tulip",      "Turner",   "Union",    "Vicarage",   "Victory",
    "Vine",    "Violet",   "Walnut",    "Warren",     "Weaver",   "Wheat",    "Willow",     "Windmill",
    "Winter",  "Wool",     "Wren",      "Yarrow",     "Yew"};

static const char *const thing_prefixes[] = {"Old",   "New",   "Upper", "Lower", "Little",
                                             "Great", "North", "South", "East",  "West"};

static const char *const thing_suffixes[] = {"Hill", "Field", "Hall", "Gate",  "Farm",
                                             "Yard", "Bank",  "Wood", "Croft", "Tree"};

static const char *const given_names[] = {
    "Ada",   "Agnes", "Albert", "Alice", "Amos",  "Anna", "Arthur", "Clara", "Cyril", "Dora",
    "Edith", "Edwin", "Eliza",  "Ellen", "Emma",  "Enid", "Ethel",  "Felix", "Flora", "Frank",
    "Grace", "Hazel", "Henry",  "Hilda", "Hugh",  "Ida",  "Isaac",  "Jacob", "James", "Jane",
    "John",  "Laura", "Lewis",  "Lucy",  "Mabel", "Mary", "Maud",   "Miles", "Nora",  "Olive",
    "Oscar", "Owen",  "Peter",  "Ralph", "Rosa",  "Ruth", "Simon",  "Vera"};

static const char *const family_names[] = {
    "Abbott", "Adler",  "Ames",   "Bailey", "Barnes", "Baxter", "Blake", "Boyd",   "Brandt", "Burke",
    "Byrne",  "Carter", "Chase",  "Clarke", "Cole",   "Costa",  "Dale",  "Dawson", "Doyle",  "Drake",
    "Ellis",  "Evans",  "Finch",  "Flynn",  "Foster", "Frost",  "Gibbs", "Grant",  "Gray",   "Hale",
    "Hardy",  "Hayes",  "Holt",   "Howe",   "Hyde",   "Irwin",  "Keane", "Kemp",   "Knox",   "Lowe",
    "Lucas",  "Marsh",  "Mercer", "Meyer",  "Moore",  "Nash",   "Noble", "Novak",  "Page",   "Parry",
    "Payne",  "Pike",   "Price",  "Quinn",  "Reid",   "Rhodes", "Ross",  "Shaw",   "Sloane", "Stone",
    "Tate",   "Vance",  "Wade",   "Walsh",  "Ward",   "Webb",   "Wells", "Wolfe",  "Wyatt",  "Young"};
