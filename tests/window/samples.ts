// Small files of the kinds that have a viewer.

import { crc32, deflateSync } from "node:zlib";

/** A gradient. */
export function png(width: number, height: number): Buffer {
  const word = (value: number) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);
  function chunk(type: string, data: Buffer) {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  }
  const row = (y: number) => Array.from({ length: width }, (_, x) => [(x / width) * 160, (y / height) * 200, 230]);
  const pixels = Array.from({ length: height }, (_, y) => [0, ...row(y).flat()]).flat();
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.from([8, 2, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.from(pixels))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** A page for each title, with a blue band and a tick from a font that only the app has. `script` is to run on opening. */
export function pdf(titles: string[], script = ""): string {
  const font = (name: string) => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} >>`;
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R /OpenAction << /S /JavaScript /JS (${script}) >> >>`,
    `<< /Type /Pages /Count ${titles.length} /Kids [${titles.map((_, at) => `${3 + at * 2} 0 R`).join(" ")}] >>`,
    ...titles.flatMap((title, at) => {
      const drawing = `BT /F 28 Tf 30 230 Td (${title} ) Tj /D 28 Tf (4) Tj ET 0 0 1 rg 0 100 400 100 re f`;
      const resources = `<< /Font << /F ${font("Helvetica")} /D ${font("ZapfDingbats")} >> >>`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 300] /Resources ${resources} /Contents ${4 + at * 2} 0 R >>`,
        `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
}
