//! The choices that a model records, each with a code in the format and a name for people.

macro_rules! coded {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $code:literal $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant = $code,)*
        }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name on the command line and in `conekit inspect`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            pub(super) const fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

coded! {
    /// How a model is trained.
    Method {
        /// Whatever does best on the training sets.
        #[default]
        Auto = 0 "auto",
        /// The mutual subspace method.
        Msm = 1 "msm",
        /// MSM in the generalized difference subspace.
        Cmsm = 2 "cmsm",
        /// The mutual convex cone method.
        Mcm = 3 "mcm",
        /// MCM in the discriminant space of the gaps between classes.
        Cmcm = 4 "cmcm",
        /// CMCM with one cone a set, and the gaps between those cones.
        Ecmcm = 5 "ecmcm",
        /// That, with more weight on small gaps.
        Wcmcm = 6 "wcmcm",
        /// That, on a shortlist drawn up by subspace similarity.
        FastWcmcm = 7 "fast-wcmcm",
        /// The Grassmann kernel: partial kernels with equal weights.
        Gk = 8 "gk",
        /// The discriminant Grassmann kernel: partial kernels with learnt weights.
        Dgk = 9 "dgk",
    }
}

coded! {
    /// How a set becomes the cone that is classified.
    InputCone {
        /// Frame by frame, in the core.
        #[default]
        Stream = 0 "stream",
        /// By non-negative matrix factorisation, on a host.
        Nmf = 1 "nmf",
        /// By principal components, on a host. For methods that compare spans.
        Pca = 2 "pca",
    }
}

coded! {
    /// How two cones are compared.
    Comparison {
        /// By a kernel on their soft spans.
        #[default]
        SoftSpans = 0 "soft spans",
        /// By the canonical angles between their spans (eq. 2).
        Spans = 1 "canonical angles",
        /// By the angles between the cones (eq. 8).
        Cones = 2 "cone angles",
    }
}

coded! {
    /// How similarities become class scores.
    Readout {
        /// A class scores as its most similar reference.
        #[default]
        Nearest = 0 "nearest reference",
        /// A class scores a weighted sum of all similarities.
        Ridge = 1 "kernel ridge",
        /// That sum, folded into one symmetric matrix a class.
        Folded = 2 "folded ridge",
    }
}
