//! The positions of `bench`, from the engine's own games.

use crate::bench::Suite;

pub(crate) const BENCH: &[Suite] = &[
    Suite {
        name: "hexabang",
        rules: "hexabang",
        depth: 15,
        positions: &[
            "k11j10k12j12k13i12j11l11",
            "i11j11h12j12i10j9h11g10h13g14g12g13",
            "f3f4f5e5f6g7g6h6i7f7e7d4e6e4g4d6",
            "o7n7n8m7o6o5m8n9l7k8k6k5n5m4k7k4l4l5k3j7",
        ],
    },
    Suite { name: "gomoku", rules: "gomoku", depth: 14, positions: SQUARES },
    Suite { name: "renju", rules: "renju", depth: 14, positions: SQUARES },
    Suite {
        name: "gomoku:64x64",
        rules: "gomoku:64x64",
        depth: 18,
        positions: &["ac25z27y25aa27ac27aa26", "ah29ah27af26ae29ae30ag26af31ad29ag30ae32"],
    },
    Suite { name: "gomoku:unbounded", rules: "gomoku:unbounded", depth: 18, positions: FAR_FLUNG },
];

const SQUARES: &[&str] = &[
    "i5f7e5g7i7g6",
    "n9n7l6k9k10m6l11j9m10k12",
    "g4g2h1e2f5h3e4f2h2d3e5g3d4h4",
    "l14i10k10j9i11h11k8k9l9j11h9j12j10i12h12j7l10l8",
];

const FAR_FLUNG: &[&str] = &[
    "2000000000:7 -90000:-90000 40:-3000 -2147483648:2147483647 555:555 -70:0 \
     8:4 5:6 4:4 6:6 8:6 6:5",
    "2000000000:7 -90000:-90000 40:-3000 -2147483648:2147483647 555:555 -70:0 \
     13:8 13:6 11:5 10:8 10:9 12:5 11:10 9:8 12:9 10:11",
];
