// node validate_gltf.js FILE...: prints each error and warning of the validator in $GLTF_VALIDATOR,
// and then the number of files.
const fs = require("fs");
const validator = require(process.env.GLTF_VALIDATOR);

const WARNING = 1;

async function main(files) {
  for (const file of files) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
    for (const issue of report.issues.messages.filter((message) => message.severity <= WARNING)) {
      console.log(`${file}: ${issue.code} at ${issue.pointer ?? issue.offset}: ${issue.message}`);
    }
  }
  console.log(`${files.length} validated`);
}

main(process.argv.slice(2));
