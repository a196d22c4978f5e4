/* The picture on a card of foliage: a twig, a frond or a tuft. Lengths are metres and angles are turns, and a
 * profile is a curve, as `trn_curve_at` reads it, of lengths along the stem. */
#ifndef TERRANE_NATURE_SPRAY_H
#define TERRANE_NATURE_SPRAY_H

#include "nature/drawing.h"

/* What stands on a stem, to the left and the right by turns. */
typedef struct trn_sprouts {
  float spacing;     /* 0 for none */
  float from;        /* the share of the stem that is bare */
  float length;      /* of a leaf; for a shoot, a share of its stem's */
  float angle, play; /* from the stem, and how far that varies */
  float bend;        /* towards the stem's tip */
  float profile[5];
} trn_sprouts;

typedef struct trn_spray {
  int32_t size[2]; /* pixels */
  float length;    /* of the longest stem. All is then stretched to fill the picture. */
  /* Several stems stand in a row `foot` wide, and lean outwards by up to `fan`. */
  int32_t stems;
  float foot, fan, bend;
  float width; /* of a stem at its foot */
  uint32_t stem_colors[3];
  trn_sprouts shoots[2], leaves;
  int32_t bare_orders; /* 1 if the first stems have no leaves, and 2 if their shoots have none either */
  trn_outline_kind outline;
  float aspect;
  uint32_t colors[3];
  /* The share of stems that end in a flower, which has one of the colours. */
  float flowering, petal;
  uint32_t petal_colors[3];
} trn_spray;

/* Its foot is at the middle of the bottom row. */
trn_status trn_spray_draw(trn_context *context, const trn_spray *spray, trn_drawn_images *images);

#endif
