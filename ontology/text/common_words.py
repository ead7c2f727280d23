"""The commonest function words of each language that can be told from others of its script."""

_WORDS = {
    "en": """the of and to in a is that for it was on with as be by at this are from or have an they which you were
        had has not but their its will would there been we he she his her said can who what when about than also more
        if our your these those should could into after before between because how them i my me all no so do does""",
    "de": """der die das und in den von zu mit sich des auf für ist im dem nicht ein eine als auch es an werden aus er
        hat dass sie nach wird bei einer um am sind noch wie einem über einen so zum war haben nur oder aber vor zur
        bis mehr durch man ich wir ihr was wurde kann wenn sehr vom diese schon uns mir du also will""",
    "fr": """de la le et les des en un du une que est pour qui dans a par plus pas au sur ne se ce il sont avec ou son
        mais comme on nous vous ils elle je cette aux été être sa ses leur ont à l d qu très où était me si tout""",
    "es": """de la que el en y a los del se las por un para con no una su al lo como más pero sus le ya o este porque
        esta entre cuando muy sin sobre también me hasta hay donde es son fue está ha han ser yo mi si todo""",
    "it": """di e il la che in a per un è del non una le si con i da della al dei sono come più nel lo ma anche alla
        gli delle ha se questo nella o ci degli dal mi io essere stato molto questa sul hanno era l""",
    "pt": """de a o que e do da em um para é com não uma os no se na por mais as dos como mas foi ao ele das tem à seu
        sua ou ser quando muito há nos já está eu também só pelo pela até isso ela entre são você me""",
    "nl": """de het een van en in is dat op te zijn met voor niet aan er die ook als maar om dan bij nog uit door over
        ze naar hij heeft wordt worden ik je we was deze dit werd geen wel hebben kan tot of had al me""",
    "sv": """och i att det som en på är av för med till den har de inte om ett han men var jag sig från vi så kan man
        när år hon också efter eller nu sin där vid mot ska skulle kommer ut får finns vara hade mycket du""",
    "da": """og i at det er en til på af for med den som de har ikke der et han men var jeg sig fra vi så kan man når
        hun også efter eller nu sin hvor ved mod skal blev have være havde meget nogle ud op mig hvad du om""",
    "no": """og i at det er en til på av for med den som de har ikke der et han men var jeg seg fra vi så kan man når
        hun også etter eller nå sin hvor ved mot skal ble ha være hadde mye noen ut opp meg hva å du om""",
    "fi": """ja on ei että se oli hän ovat mutta myös kun tai joka sen kuin niin ole ollut mukaan jo vain jälkeen sekä
        tämä ne he minä mitä jos nyt kanssa voi hänen sitä jotka vuonna olla vielä koska kaikki""",
    "hu": """a az és hogy nem is egy de meg van volt ez már csak mint el még ha vagy ki be azt fel sem kell után
        között szerint pedig amely minden nagyon lesz én ezt aki amikor vannak""",
    "ro": """de și şi în la a cu pe din care un o este că nu se mai pentru au fost al să sunt lui prin sau dar ca ce
        după această acest între când foarte fi ale unei unui are""",
    "tr": """ve bir bu da de için ile çok olarak daha en gibi ne ama kadar sonra olan var ya her ben değil ise göre
        veya mi o ki olduğu ancak şey yok diye tarafından arasında""",
    "pl": """i w na z się nie do to że jest o a jak po co ale od za przez dla tak czy są tym jego już oraz był może
        tylko lub ze jej który która które być przy bardzo było""",
    "cs": """a se v na je že s z o do to i ve k pro za by ale si po jako od jsou tak který která které byl jeho nebo
        také už při jsem bylo podle není být však jak co když""",
    "ca": """de la i el que a en l les del d els un per una amb es al no és va com més dels o ha però són aquest
        aquesta també seva seu molt als fins quan hi""",
    "id": """yang dan di dengan untuk dari ini itu dalam tidak pada akan adalah ke juga oleh ada atau sebagai saya
        karena bisa mereka sudah telah kami kita lebih tersebut seperti dapat""",
    "et": """ja on ei et ka oli see kui ta oma mis aga või ning siis nii seda kes selle ma veel mida pärast kuid nad
        olla ole kõik väga juba üle tema""",
    "lt": """ir kad yra su į iš o bet buvo tai kaip ar apie jis nuo po taip tik dar jo per iki jau savo kuris kai
        arba prie labai nes aš""",
    "vi": "của và là các có được trong cho không một những với người này đã để khi đến từ cũng như về tôi",
    "hr": "i je u se na da za su od s a o koji ne iz što kao to će bi ili ali sa do nije koja koje biti bio sam",
    "ru": """и в не на с что по к как из а это о он за от для но то у же все был она так его было при или я мы они
        только уже если когда также который""",
    "uk": """і в у не на з що до та як за це від для але він про по а її його був було або я ми вони також який які
        вже коли є й""",
    "bg": "и на в за да се от е с не по че са като това ще но който която които към му си или беше бе също",
    "sr": "и је у се на да за су од са а о који не из што као то ће би или али до није која које био сам",
    "ar": "في من على أن إلى عن التي الذي مع هذا هذه ما لا كان بعد بين ذلك كل هو هي",
    "fa": "و در به از که این را با است برای آن یک شده بر هم تا می شود کرد بود های",
    "ur": "کے میں کی ہے اور سے کا کو نے اس پر ہیں کہ یہ بھی تھا ایک",
    "hi": "के में की है और से का को ने पर हैं कि यह भी था एक लिए नहीं",
    "ne": "र छ पनि हो भएको गरेको छन् लागि यो गर्न तथा भने थियो गर्ने",
}

COMMON_WORDS = {language: frozenset(words.split()) for language, words in _WORDS.items()}
