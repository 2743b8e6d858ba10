package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/cmplx"
)

// keel is the boat of web/ide/icon.svg, as lines through points x+yi of a square of 24.
var keel = [][]complex128{
	{12 + 5.5i, 12 + 13.5i},
	{12 + 6.5i, 16 + 11.5i, 12 + 11.5i},
	{6 + 13.5i, 18 + 13.5i, 16 + 16.5i, 8 + 16.5i, 6 + 13.5i},
	{12 + 16.5i, 12 + 18.5i},
}

// drawIcon gives the icon as a PNG, since Chrome takes no SVG for an extension.
func drawIcon(size int) ([]byte, error) {
	const centre, corner, zoom, halfStroke = 12 + 12i, 5, 1.25, 0.6
	scale := float64(size) / 24
	// cover is how much of a pixel a shape fills, when the pixel's middle is that far outside it.
	cover := func(outside float64) float64 { return min(max(0.5-outside*scale, 0), 1) }
	icon := image.NewNRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			at := complex((float64(x)+0.5)/scale, (float64(y)+0.5)/scale) - centre
			tile := math.Hypot(max(math.Abs(real(at))-12+corner, 0), max(math.Abs(imag(at))-12+corner, 0)) - corner
			ink := cover((distanceToKeel(centre+at/zoom) - halfStroke) * zoom)
			whiten := func(ground float64) uint8 { return uint8(ground + (255-ground)*ink) }
			icon.SetNRGBA(x, y, color.NRGBA{R: whiten(0x0b), G: whiten(0x6b), B: whiten(0x7a), A: uint8(255 * cover(tile))})
		}
	}
	var encoded bytes.Buffer
	err := png.Encode(&encoded, icon)
	return encoded.Bytes(), err
}

func distanceToKeel(point complex128) float64 {
	nearest := math.Inf(1)
	for _, line := range keel {
		for i, to := range line[1:] {
			from := line[i]
			along := min(max(real((point-from)/(to-from)), 0), 1)
			nearest = min(nearest, cmplx.Abs(point-from-complex(along, 0)*(to-from)))
		}
	}
	return nearest
}
